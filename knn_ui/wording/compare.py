"""The sentences of Compare. They are plain text."""

from collections.abc import Mapping, Sequence

import pandas as pd

from knn_core import Comparison, Dataset, Evaluation, ModelSpec, SplitPlan, Sweep
from knn_core.evaluation import leaks
from knn_core.evaluation.budget import Estimate
from knn_core.evaluation.features import KeepCurve
from knn_core.evaluation.recommend import Recommendation
from knn_core.phrases import counted, listed, named, quoted
from knn_core.tasks import Measure, Rival
from knn_ui.wording.sentences import short_model


def comparison(pair: Comparison, names: tuple[str, str]) -> str:
    measure, at = pair.first.measure, f" at k = {pair.k}"
    winner = names[0 if pair.gain > 0 else 1]
    answer = "There is no clear difference."
    if (pair.is_clear or pair.is_unanimous) and _shows(measure.format_difference(pair.difference)):
        answer = f"{winner[0].upper()}{winner[1:]} is {'clearly better' if pair.is_clear else 'ahead in every fold'}."
    if pair.second_k:
        at, names = "", (f"{names[0]}{at}", f"{names[1]} at k = {pair.second_k}")
    first, second = map(measure.format, pair.scores)
    return (
        f"{answer} By cross-validated {measure.title}{at}, {names[0]} scores {first} and {names[1]} {second}; "
        f"luck alone could make a difference of {measure.format_difference(pair.margin)}."
    )


def to_four_decimals(pair: Comparison, names: tuple[str, str]) -> str:
    return f"At k = {pair.k}, {names[0]} scores {pair.scores[0]:.4f} and {names[1]} {pair.scores[1]:.4f}."


def in_brief(pair: Comparison) -> str:
    size = pair.first.measure.format_difference(pair.difference)
    if not _shows(size):
        return "the same"
    sureness = "clearly" if pair.is_clear else "and so in every fold" if pair.is_unanimous else "within luck"
    return f"{size} {'better' if pair.gain > 0 else 'worse'}, {sureness}"


def _shows(difference: str) -> bool:
    """Whether anything is left of it after rounding."""
    return any(digit in difference for digit in "123456789")


def on_test(first: Evaluation, second: Evaluation, measure: Measure, names: tuple[str, str]) -> str:
    a, b = (f"{each.score(measure.name):.4f}" for each in (first, second))
    ks = listed(dict.fromkeys((first.k, second.k)))
    return f"On the test rows at k = {ks}, {names[0]} scores {a} and {names[1]} {b}."


def recommendation(
    best: Recommendation, plan: SplitPlan, *, on_sample: bool = False, loses_to_yours: bool = False
) -> list[str]:
    measure, score = best.grid.measure, best.grid.measure.format(best.score)
    use, whose = f"Use {_winner(best)}.", "Its"
    if loses_to_yours:
        use = f"Keep your set-up. It does at least as well as the search's winner: {_winner(best)}."
        whose = "The winner's"
    where = " on the sample" * on_sample
    tried = f"{best.grid.scores.size:,} set-ups"
    won = f"{whose} {measure.title}{where}, {score}, is the best of {tried}, so it may be flattered."
    return [use, won, "These figures are by plain k-fold." * (plan.scheme != "kfold")]


def winner_so_far(best: Recommendation) -> list[str]:
    return [f"The search's winner is {_winner(best)}.", "It is now being set against yours."]


def _winner(best: Recommendation) -> str:
    return f"{short_model(best.spec, in_full=True)}, with k = {best.k}"


def worth_of_winning(measure: Measure, nested: float | None) -> str:
    if nested is None:
        return "On so few rows, which set-up wins is mostly luck."
    score = measure.format(nested)
    return f"Picked afresh inside each fold, the winner scores {score} on rows that had no say in the pick."


def on_unseen_rows(pair: Comparison, model: Estimate) -> str:
    held = f"{model.train_rows:,} of the" if model.plan.max_train else "all"
    return (
        f"A check beyond the sample: given {held} {model.all_rows:,} training rows, and cross-validated on "
        f"{pair.first.rows_scored:,} that had no say in the pick, the winner scores "
        f"{pair.first.measure.format(pair.scores[0])}. {against_yours(pair)}"
    )


def against_yours(pair: Comparison) -> str:
    yours = f"On the same rows yours scores {pair.second.measure.format(pair.scores[1])}"
    return f"{yours}; the winner is {in_brief(pair)}."


def importance(table: pd.DataFrame, measure: Measure) -> str:
    feature, drop, spread = table.iloc[0]
    cost = measure.format_difference(drop)
    if drop <= 0 or not _shows(cost):
        return f"No one feature matters: shuffling any of them leaves {measure.title} as good as it was."
    doubt = "" if drop > spread else " That is no more than it varies from fold to fold, so it could be luck."
    return f"{quoted(feature)} matters most: shuffling it makes {measure.title} worse by {cost}.{doubt}"


def keeping(kept: KeepCurve) -> str:
    return f"keeping {counted(kept.best_count, 'feature' if kept.reduce == 'select' else 'component')}"


def keep_fewer(kept: KeepCurve, names: tuple[str, str]) -> str:
    if not kept.best_keeps_all:
        return comparison(kept.best_against_all, names)
    measure, score = kept.best.measure, kept.best.measure.format(kept.best.score_at(kept.k))
    return f"Keep them all. At k = {kept.k} their cross-validated {measure.title} is {score}, and fewer did worse."


def kept_now(spec: ModelSpec) -> str:
    return f"the best {counted(spec.keep, 'feature')}" if spec.reduce == "select" else counted(spec.keep, "component")


def best_features(names: Sequence[str]) -> str:
    return f"On all the training rows, the best {'is' if len(names) == 1 else f'{len(names)} are'} {named(names, 15)}."


def selection_leak(pair: Comparison) -> list[str]:
    leaky, sound = map(pair.first.measure.format, pair.scores)
    return [
        f"With a leak, k-NN gets {leaky} of coin tosses right; without it, {sound}.",
        f"The data is {leaks.ROWS} rows of {leaks.FEATURES:,} random features, so the truth is 50%.",
        f"Picking the best {leaks.KEPT} features before the folds lets the scored rows' labels choose them.",
    ]


def right_tool(pairs: Mapping[Rival, Comparison], names: Mapping[Rival, str]) -> list[str]:
    rival: Rival = "forest" if pairs["forest"].gain < pairs["linear"].gain else "linear"
    pair = pairs[rival]
    if pair.is_clear and pair.gain < 0:
        answer = f"{names[rival].capitalize()} is the better tool here."
    elif not (pairs["constant"].is_clear and pairs["constant"].gain > 0):
        answer = f"k-NN does not clearly beat {names['constant']} here."
    elif all(each.is_clear and each.gain > 0 for each in pairs.values()):
        answer = "k-NN is the best of these tools here."
    else:
        answer = "k-NN is a fair choice here: no other model is clearly better."
    return [answer, beside_rival(pair, names[rival])]


def beside_rival(pair: Comparison, name: str) -> str:
    measure = pair.first.measure
    ours, theirs = map(measure.format, pair.scores)
    return (
        f"By cross-validated {measure.title}, k-NN scores {ours} and {name} {theirs}; "
        f"luck alone could make a difference of {measure.format_difference(pair.margin)}."
    )


def attempts(pinned: Sequence[tuple[str, Sweep, int]]) -> str:
    if not pinned:
        return "Nothing is pinned yet. Pin a set-up, change the columns or the model, and come back to compare."
    if len({(sweep.fingerprint, sweep.measure) for _, sweep, _ in pinned}) > 1:
        return f"{counted(len(pinned), 'attempt')} are pinned. They differ in their rows, folds or measure."
    measure = pinned[0][1].measure
    scores = {name: sweep.score_at(sweep.capped(k)) for name, sweep, k in pinned}
    name = max(scores, key=lambda each: measure.merit(scores[each]))
    which = "is pinned" if len(pinned) == 1 else f"scores best of the {len(pinned)} pinned attempts"
    return f"{name} {which}: {measure.title} {measure.format(scores[name])}."


def looks(count: int) -> str:
    if not count:
        return "The test rows have not been looked at."
    caution = " Choosing among them by that score flatters it." if count > 1 else ""
    return f"The test rows have been looked at for {counted(count, 'set-up')}.{caution}"


def columns(data: Dataset, now: Dataset) -> str:
    """How an attempt's columns differ from the present ones."""
    more, fewer = ([name for name in a.features if name not in b.features] for a, b in ((data, now), (now, data)))
    parts = [
        counted(len(data.features), "feature"),
        f"predicting {quoted(data.target)}" if data.target != now.target else "",
        f"with {named(more, 3)}" if more else "",
        f"without {named(fewer, 3)}" if fewer else "",
    ]
    return ", ".join(filter(None, parts))
