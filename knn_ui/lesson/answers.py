"""What each step finds. Every number, and which guess is right, is computed."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

import knn_core as knn
from knn_core import Dataset, ModelSpec, NoiseCurve, SplitPlan
from knn_core.engine import reference
from knn_core.evaluation.luck import evaluate_over_seeds
from knn_ui.jobs.cache import compute
from knn_ui.parts import pairs
from knn_ui.parts.checklist import checks
from knn_ui.parts.luck import split_luck
from knn_ui.parts.noise import noise_curve
from knn_ui.session import loading
from knn_ui.session.lab import Lab, trained_model
from knn_ui.session.sources import Source
from knn_ui.wording import compare, verdict
from knn_ui.wording.choose_k import best_k
from knn_ui.wording.noise import effect

SEEDS = 25


@dataclass(frozen=True)
class Answer:
    right_guess: int
    text: str


def four_steps(lab: Lab) -> Answer:
    same, total = compute(_agreement_with_scikit_learn, *lab.setup, lab.k)
    guess = 0 if same == total else 1 if same > 0.7 * total else 2
    return Answer(guess, f"Run just now with k = {lab.k}, the two agree on {same} of {total} new wines.")


def range_of_k(lab: Lab) -> Answer:
    everything = lab.set(k_max=lab.sizes[0])
    own, unseen = everything.training_sweep(), everything.sweep()
    return Answer(
        0 if own.scores[0] == 1 else 1 if own.scores[0] > 0.7 else 2,
        f"k = 1 scores {own.scores[0]:.4f} on its own rows, as each is its own nearest neighbour. That is memory, "
        f"not skill: on rows held back it scores {unseen.scores[0]:.4f}. At k = 2, {unseen.tie_shares[1]:.0%} of the "
        f"votes tie. At k = {own.ks[-1]} everyone votes, the largest class always wins, and the score is "
        f"{own.scores[-1]:.4f}. Drag k to see all three.",
    )


def scaling(lab: Lab) -> Answer:
    raw, scaled = lab.set(scaling="none").evaluation().accuracy, lab.evaluation().accuracy
    widest = pairs.distance_shares(lab).iloc[0]
    return Answer(
        _size_of(scaled - raw),
        f"From {raw:.4f} to {scaled:.4f}. In raw units {widest.feature} runs from {widest.lowest:,.0f} to "
        f"{widest.highest:,.0f} and makes up {widest.raw_share:.0%} of the distance, so the others hardly count.",
    )


def choosing_k(lab: Lab) -> Answer:
    sweep = lab.sweep()
    return Answer(2 if sweep.best_k == 1 else 1 if len(sweep.plateau) > 3 else 0, best_k(sweep))


def after_committing(lab: Lab) -> str:
    luck = split_luck(lab)
    return (
        f"{verdict.on_test(lab.evaluation(), lab.measure)} k = 1 happens to score "
        f"{lab.test_sweep().score_at(1):.4f} on these "
        f"rows, though cross-validation gave it {lab.sweep().score_at(1):.4f}. That is luck: over {len(luck.seeds)} "
        f"shuffles it averages {luck.test_scores_at_1.mean():.4f}. Never choose k by the test rows."
    )


def weighting(lab: Lab) -> Answer:
    pair = pairs.paired(*pairs.equal_and_weighted(lab))
    guess = 1 if not pair.is_clear else 2 if pair.difference > 0 else 0
    return Answer(guess, f"{compare.comparison(pair, pairs.VOTE_NAMES)} Test an idea before you keep it.")


def flipped_labels(lab: Lab) -> NoiseCurve:
    """By cross-validation, since this one compares values of k."""
    return noise_curve(lab.set(kind="label_flips", reveal=False))


def noise(lab: Lab) -> Answer:
    junk, flips = noise_curve(lab), flipped_labels(lab)
    level = flips.levels.index(0.2)
    return Answer(
        _size_of(junk.mean[0] - junk.mean[-1]),
        f"{effect(junk, on_test=lab.settings.reveal)} Every column counts in the distance, useful or not. "
        "Wrong labels are easier "
        f"to outvote: with 20% flipped, cross-validation gives {flips.at(1).mean[level]:.4f} at k = 1, "
        f"but still {flips.at(15).mean[level]:.4f} at k = 15.",
    )


def tutorial_runs(lab: Lab) -> dict[str, pd.DataFrame]:
    with_id = loading.shared_dataset(Source("breast_cancer", choices=lab.data.choices.with_use("id", True)))
    variants = {
        "As written": lab,
        "The median in place of -99999": lab.set(gaps="median"),
        "With the id": replace(lab, data=with_id),
    }
    return {name: compute(evaluate_over_seeds, *each.setup, each.k, SEEDS) for name, each in variants.items()}


def second_dataset(lab: Lab) -> Answer:
    written, _, with_id = (table.mean() for table in tutorial_runs(lab).values())
    benign = max(lab.data.class_counts.values()) / lab.data.n_rows
    return Answer(
        2 if with_id.accuracy < benign else min(1, _size_of(written.accuracy - with_id.accuracy)),
        f"As written it scores {written.accuracy:.3f}. With the id it scores {with_id.accuracy:.3f}, while always "
        f"saying benign scores {benign:.3f}: unscaled, the id is nearly the whole distance. And a vote share is no "
        f"probability: as written, {written.wrong_and_unanimous / written.wrong:.0%} of wrong answers are unanimous.",
    )


def gap_code_effect(lab: Lab) -> str:
    coded, median = (compute(_share_of_gap_neighbours, *each.setup, lab.k) for each in (lab, lab.set(gaps="median")))
    written, filled, _ = (table.accuracy.mean() for table in tutorial_runs(lab).values())
    return (
        f"What -99999 does: {coded:.0%} of the neighbours of a row with a gap are other rows with a gap, whatever "
        f"their measurements; with the median it is {median:.0%}. Few rows have gaps, so the score hides it: "
        f"{written:.3f} against {filled:.3f}."
    )


def checklist(lab: Lab) -> Answer:
    passed = sum(check.passed for check in checks(lab, lab))
    return Answer(min(2, 6 - passed), f"It passes {passed} of the six.")


def _size_of(gain: float) -> int:
    return 2 if gain > 0.15 else 1 if gain > 0.02 else 0


def _agreement_with_scikit_learn(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> tuple[int, int]:
    model = trained_model(data, spec, plan)
    queries = model.points_of(knn.split_rows(data, plan).test)
    theirs = KNeighborsClassifier(k).fit(model.train, model.targets).predict(queries)
    return int((reference.predict(model.train, model.targets, queries, k) == theirs).sum()), len(queries)


def _share_of_gap_neighbours(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> float:
    model = trained_model(data, spec, plan)
    has_gap = np.isnan(data.X[model.rows].sum(axis=1))
    return float(has_gap[model.neighbors_of_own(np.flatnonzero(has_gap), k).indices].mean())
