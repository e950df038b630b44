"""The sentences about choosing k. They are plain text."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from knn_core import Sweep
from knn_core.arrays import Floats
from knn_core.data.truth import Truth
from knn_core.evaluation.bias import BiasVariance
from knn_core.evaluation.ends import WholeRange
from knn_core.evaluation.growth import LearningCurve
from knn_core.evaluation.luck import SplitLuck
from knn_core.evaluation.uncertainty import standing
from knn_core.splits import Split
from knn_core.tasks import Measure
from knn_core.tasks.measures import amount_text
from knn_ui.wording.scores import change, in_full
from knn_ui.wording.text import counted, runs


def helps(score: float, guessing: float | None, measure: Measure) -> bool:
    return guessing is None or standing(score, guessing, measure) != "no better than"


def best_k(sweep: Sweep, guessing: float | None = None, truth: Truth | None = None) -> str:
    measure, score = sweep.measure, sweep.measure.format(sweep.best_score)
    if measure.of_one_class and guessing == measure.perfect:
        return (
            f"The highest {measure.title} is at k = {sweep.best_k}: about {score}. That is by cross-validation. "
            f"Always guessing the class scores {measure.format(guessing)}, so choose k by F1 or balanced accuracy."
        )
    verdict = "" if guessing is None else standing(sweep.best_score, guessing, measure)
    beside = "" if guessing is None else f", {verdict} {sweep.task.rivals['constant']} ({measure.format(guessing)})"
    if not helps(sweep.best_score, guessing, measure):
        return (
            f"No k up to {len(sweep.ks)} helps. "
            f"At the best of them, k = {sweep.best_k}, cross-validated {measure.title} is {score}{beside}."
        )
    limit = truth.best_scores.get(measure.name) if truth else None
    if limit is not None and measure.merit(sweep.best_score - limit) > 0 and measure.format(limit) != score:
        return (
            f"Use k = {sweep.best_k}, but expect no better than the Bayes limit, {measure.format(limit)}. "
            f"Its cross-validated {measure.title} passes that only by the luck of few rows: {score}{beside}."
        )
    if measure.is_share_of_rows:
        return f"Use k = {sweep.best_k}: about {score} right. That is its cross-validated {measure.title}{beside}."
    return f"Use k = {sweep.best_k}: {measure.title} about {score}. That is by cross-validation{beside}."


def the_two_ends(sweep: Sweep, training: Sweep, whole: WholeRange) -> str:
    measure, last = sweep.measure, int(whole.ks[-1])
    show, gains = measure.format, measure.merit(whole.scores - sweep.best_score)
    is_weak, is_strong = gains < -_tolerance(sweep), gains > _tolerance(sweep)
    if is_weak[0] and measure.merit(training.score_at(1) - sweep.score_at(1)) > 0:
        small = f"k = 1 overfits: {show(training.score_at(1))} on its own rows, but {show(whole.scores[0])} on others."
    elif sweep.best_k == 1:
        small = "Even k = 1 does not overfit here."
    else:
        small = f"Overfitting at k = 1 costs {'something' if is_weak[0] else 'little'} here: {show(whole.scores[0])}."
    if last == 1:
        return small
    does = f"beats every k up to {len(sweep.ks)}" if is_strong[-1] else "does about as well"
    verb = "underfits" if is_weak[-1] else f"smooths everything, yet {does}"
    return f"{small} k = {last:,} {verb}: {show(whole.scores[-1])}."


def _tolerance(sweep: Sweep) -> float:
    """The plateau's depth."""
    return float(abs(sweep.scores[sweep.plateau - 1] - sweep.best_score).max()) + 1e-9 * abs(sweep.best_score)


def further_out(sweep: Sweep, whole: WholeRange, guessing: float | None) -> str:
    """Empty unless a k past the search scores better, and better than guessing."""
    scores, measure = whole.scores[: whole.exact_to], sweep.measure
    k = int(measure.are_best(scores).argmax()) + 1
    if k <= len(sweep.ks) or not helps(scores[k - 1], guessing, measure):
        return ""
    return f"Past the search, k = {k} scores {in_full(measure, scores[k - 1])}: raise “Try k up to” to include it."


def about_the_sweep(sweep: Sweep, k: int, asked: int, linear: float) -> list[str]:
    measure, last, others = sweep.measure, int(sweep.ks[-1]), sweep.tied_best[1:].tolist()
    best, tied = in_full(measure, sweep.best_score), f", tied with k = {runs(others)}" if others else ""
    return [
        f"Cross-validated {measure.title} is best at k = {sweep.best_k}, with {best}{tied}.",
        f"About as good, within one standard error: k = {runs(sweep.plateau.tolist())}.",
        f"Your k = {k} scores {in_full(measure, sweep.score_at(k))}." if k <= last else "",
        f"Up to {last}, the weakest is k = {sweep.worst_k}.",
        f"{sweep.task.rivals['linear'].capitalize()} scores {in_full(measure, linear)}.",
        f"k is capped at {last}, the size of the smallest training fold." if last < asked else "",
    ]


def against_the_truth(measure: Measure, true_scores: Floats, k: int, truth: Truth) -> str:
    text = f"On fresh rows, k = {k} scores {measure.format(true_scores[k - 1])}"
    if (best := truth.best_scores.get(measure.name)) is None:
        return f"{text}."
    return f"{text}. In the long run no model can beat the Bayes limit of {measure.format(best)}, which the noise sets."


def bias_and_variance(parts: BiasVariance) -> str:
    def trend(values: Floats) -> str:
        first, last = f"{values[0]:.3f}", f"{values[-1]:.3f}"
        verb = "rises" if values[-1] > values[0] else "falls"
        return f"stays at {first}" if first == last else f"{verb} from {first} to {last}"

    return (
        f"The error is least at k = {parts.best_k}. From k = 1 to {len(parts.ks)}, variance {trend(parts.variance)}, "
        f"and squared bias {trend(parts.bias2)}. Noise adds {parts.noise:.3f} at every k."
    )


def more_data(curve: LearningCurve) -> str:
    measure, sizes, scores = curve.measure, curve.sizes, curve.best_scores
    if len(sizes) < 2:
        return f"With {counted(int(sizes[0]), 'row')} to learn from, there are too few to halve. Add more rows."
    gain, did = measure.merit(scores[-1] - scores[-2]), change(measure, scores[-2], scores[-1])
    helps = gain > 0.05 * measure.shortfall(scores[-2]) and measure.format(scores[-1]) != measure.format(scores[-2])
    return (
        f"{'More rows still help' if helps else 'The last doubling of the rows did little good'}. "
        f"From {sizes[-2]:,} to {sizes[-1]:,} training rows, at the best k, cross-validated {measure.title} {did}."
    )


def towards_the_limit(curve: LearningCurve, truth: Truth) -> str:
    measure, sizes, scores = curve.measure, curve.sizes, curve.best_scores
    did = change(measure, scores[0], scores[-1])
    text = f"From {sizes[0]:,} to {sizes[-1]:,} training rows, {measure.title} {did}."
    text += " That is on fresh rows, at the best k."
    if (best := truth.best_scores.get(measure.name)) is None:
        return text
    luck = ", which a sample of rows can pass only by luck" if measure.merit(scores[-1] - best) > 0 else ""
    return f"{text} The Bayes limit is {measure.format(best)}{luck}."


def limits(curve: LearningCurve, truth: Truth) -> str:
    measure, name = curve.measure, curve.measure.name
    if name not in truth.limit_scores(1):
        return f"Cover and Hart's limits are not known for {measure.title}: choose the default score to see them."
    nearest, best = in_full(measure, truth.limit_scores(1)[name]), in_full(measure, truth.best_scores[name])
    bound = truth.bound_scores.get(name)
    worst = "" if bound is None else f" Cover and Hart showed that k = 1 cannot end below {in_full(measure, bound)}."
    return f"With endless rows, k = 1 tends to {nearest}, and a large k to the Bayes limit, {best}.{worst}"


def prediction_time(table: pd.DataFrame) -> str:
    def span(column: str, show: Callable[[float], str] = lambda time: amount_text(time, 2)) -> str:
        return " to ".join(map(show, table[column].iloc[np.unique([0, len(table) - 1])]))

    return (
        "k-NN does its work when it predicts, and a plain look at every row costs more with each row. "
        f"With {span('training_rows', '{:,}'.format)} training rows, it took {span('every_row_microseconds')} µs a "
        f"prediction on this server. This app's search took {span('search_microseconds')} µs. It finds the same "
        "neighbours by short cuts: with few features, a tree lets it skip most rows."
    )


def split_luck(luck: SplitLuck, measure: Measure, rows: str) -> str:
    def span(low: object, high: object) -> str:
        return f"is always {low}" if low == high else f"runs from {low} to {high}"

    scores = span(measure.format(luck.test_scores.min()), measure.format(luck.test_scores.max()))
    return (
        f"Over {len(luck.seeds)} shuffles, the best k {span(luck.best_ks.min(), luck.best_ks.max())}. "
        f"Its {measure.title} on the {rows} {scores}. Nothing changed but the seed."
    )


def no_luck_in_time(split: Split) -> str:
    return (
        f"{split.splitter.describe(split.data)} No shuffle decides which rows those are, so there is no luck of the "
        "split to show. Verdict gives the test score's interval."
    )
