"""The score from k = 1 all the way to every row, so that both overfitting and underfitting show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.data.rows import Rows
from knn_core.evaluation.trials import capped_k, each_fold, gather
from knn_core.model import fit_model
from knn_core.spec import ModelSpec
from knn_core.splits import Fold, Split, SplitPlan, split_rows
from knn_core.tasks import MeasureName, task_of
from knn_core.tasks.tallies import Tallies

_MOST_NEIGHBORS, _LARGEST_EXACT = 300_000, 300
_THINNING, _SCORED_A_FOLD = 3, 1000


@dataclass(frozen=True, eq=False)
class WholeRange:
    """Cross-validated scores. The ks run 1, 2, ... to `exact_to`; those beyond are spaced out, and estimated."""

    ks: Ints
    scores: Floats
    exact_to: int

    @classmethod
    def joining(cls, exact: Floats, far: Mapping[int, float]) -> "WholeRange":
        return cls(np.array([*range(1, len(exact) + 1), *far]), np.array([*exact, *far.values()]), len(exact))


def exact_reach(split: Split, k_max: int) -> int:
    """`k_max`, or further where that is cheap."""
    scored = split.n_train_units if split.plan.max_scored else sum(len(fold.score) for fold in split.folds)
    return capped_k(max(k_max, min(_MOST_NEIGHBORS // scored, _LARGEST_EXACT)), split.folds)


def far_scores(
    data: Rows, spec: ModelSpec, plan: SplitPlan, reach: int, *, measure: MeasureName | None = None
) -> dict[int, float]:
    """Estimates for a few ks past `reach`, up to every row.

    3k neighbours among all the rows are stood in for by k among a random third, which lie as far out.
    """
    folds, task = split_rows(data, plan).folds, task_of(data, spec)
    judge, far_ks = task.measure(measure), _spaced_out(reach, capped_k(data.n_rows, folds))
    if not far_ks:
        return {}

    def tally(fold: Fold) -> list[Tallies]:
        model, scored, tallies = fit_model(data, spec, fold.fit), fold.score[:_SCORED_A_FOLD], []
        points, shuffled = model.points_of(scored), np.random.default_rng(fold.batch).permutation(len(fold.fit))
        by_class = shuffled[np.argsort(task.as_classes(model.targets)[shuffled], kind="stable")]
        for k in far_ks:
            kept = _keeping_the_mix(by_class, round(len(fold.fit) * reach / k))
            found = model.space.index(model.train[kept]).search(points, reach)
            tallies.append(task.tally(task.answer(found, model.targets[kept], reach), data.y[scored]))
        return tallies

    by_k = zip(*each_fold(data, folds, tally, learns=spec.learns), strict=True)
    return {k: float(gather(folds, tallies).mean(judge)[0]) for k, tallies in zip(far_ks, by_k, strict=True)}


def _spaced_out(start: int, end: int) -> Sequence[int]:
    steps = int(np.ceil(np.log(end / start) / np.log(_THINNING)))
    return np.geomspace(start, end, steps + 1)[1:].round().astype(int).tolist()


def _keeping_the_mix(by_class: Ints, count: int) -> Ints:
    """That many of the places, with each class in its due share."""
    return np.sort(by_class[(2 * np.arange(count) + 1) * len(by_class) // (2 * count)])
