"""The score from k = 1 all the way to every row, so that both overfitting and underfitting show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Floats, Ints, frozen
from knn_core.data.rows import Rows
from knn_core.evaluation.trials import capped_k, each_fold, gather
from knn_core.model import fit_model
from knn_core.spec import K_MAX, ModelSpec
from knn_core.splits import Fold, SplitPlan, split_rows
from knn_core.tasks import MeasureName, task_of
from knn_core.tasks.tallies import Tallies

_MOST_NEIGHBORS, _LARGEST_EXACT = 300_000, 300
_THINNING = 3


@dataclass(frozen=True, eq=False)
class WholeRange:
    """Cross-validated scores. The ks run 1, 2, ... to `exact_to`; those beyond are spaced out, and estimated."""

    ks: Ints
    scores: Floats
    exact_to: int


def whole_range(
    data: Rows, spec: ModelSpec, plan: SplitPlan, k_max: int = K_MAX, *, measure: MeasureName | None = None
) -> WholeRange:
    """Exact to `k_max` at least, and further where that is cheap.

    Past that, 3k neighbours among all rows are stood in for by k among a random third, which reach as far.
    """
    folds, task = split_rows(data, plan).folds, task_of(data, spec)
    judge, scored = task.measure(measure), sum(len(fold.score) for fold in folds)
    exact_to = capped_k(max(k_max, min(_MOST_NEIGHBORS // scored, _LARGEST_EXACT)), folds)
    far_ks = _spaced_out(exact_to, capped_k(data.n_rows, folds))

    def tally(fold: Fold) -> list[Tallies]:
        model = fit_model(data, spec, fold.fit)
        points, truth = model.points_of(fold.score), data.y[fold.score]
        tallies = [task.tally_every_k(model.neighbors(points, exact_to), model.targets, truth, judge)]
        shuffled = np.random.default_rng(fold.batch).permutation(len(fold.fit))
        for k in far_ks:
            kept = _keeping_the_mix(shuffled, task.as_classes(model.targets), round(len(fold.fit) * exact_to / k))
            found = model.space.index(model.train[kept]).search(points, exact_to)
            tallies.append(task.tally(task.answer(found, model.targets[kept], exact_to), truth))
        return tallies

    by_fold = each_fold(data, folds, tally, passes=2, learns=spec.learns)
    scores = np.concatenate([gather(folds, stage).mean(judge) for stage in zip(*by_fold, strict=True)])
    return WholeRange(frozen(np.array([*range(1, exact_to + 1), *far_ks])), frozen(scores), exact_to)


def _spaced_out(start: int, end: int) -> Sequence[int]:
    steps = int(np.ceil(np.log(end / start) / np.log(_THINNING)))
    return np.geomspace(start, end, steps + 1)[1:].round().astype(int).tolist()


def _keeping_the_mix(shuffled: Ints, classes: Ints, count: int) -> Ints:
    """That many of the places, with each class in its due share."""
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    return np.sort(by_class[(2 * np.arange(count) + 1) * len(shuffled) // (2 * count)])
