"""The curse of dimensionality: what more and more useless features do to distances, and to the score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data.rows import Rows
from knn_core.errors import KnnError
from knn_core.evaluation.baselines import tally_rival
from knn_core.evaluation.compare import margin_of
from knn_core.evaluation.corrupt import NOISE_KINDS, spoil
from knn_core.evaluation.sweep import as_sweep
from knn_core.evaluation.trials import cross_validate
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import K_MAX, ModelSpec
from knn_core.splits import Split, SplitPlan, split_rows
from knn_core.tasks import Measure, MeasureName, task_of

NEIGHBORHOOD = 0.01  # its share of the rows
SAMPLED_ROWS = 500
BIN_EDGES = np.linspace(0, 2.5, 51)  # in multiples of the mean distance
_COUNTS = (2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 4000)


def feature_counts(data: Rows) -> list[int]:
    """The data's own number of features, and round numbers above it."""
    own = len(data.features)
    most = min(max(200, 4 * own), own + NOISE_KINDS["junk_columns"].highest)
    return [own, *(count for count in _COUNTS if own < count <= most)]


def cube_edge(features: int | Ints, share: float = NEIGHBORHOOD) -> Floats:
    """How much of each feature's range a cube must span to hold that share of evenly spread rows."""
    return share ** (1 / np.asarray(features))


def on_all_columns(spec: ModelSpec) -> ModelSpec:
    return replace(spec, reduce="none", keep=ModelSpec.keep, learn="none")


@dataclass(frozen=True, eq=False)
class Distances:
    """From training rows to the other training rows. Each array has an entry for each number of junk columns."""

    nearest: Floats  # averaged over the rows
    farthest: Floats
    histograms: Floats  # (levels, bins) shares of the distances, between BIN_EDGES

    @property
    def ratio(self) -> Floats:
        return self.nearest / np.where(self.farthest > 0, self.farthest, 1)


def distances_with_junk(data: Rows, spec: ModelSpec, plan: SplitPlan, levels: Sequence[float]) -> Distances:
    """Among a sample of the training rows, on all columns."""
    split, found = split_rows(data, replace(plan, max_train=SAMPLED_ROWS, max_scored=1)).compact(), []
    for level in progress.steps(levels):
        seen = spoil(split, on_all_columns(spec), "junk_columns", level)
        model = fit_model(seen.data, seen.spec, split.train)
        others = model.neighbors_of_own(np.arange(min(100, len(model.rows))), len(model.rows) - 1).distances
        counts = np.histogram(others / (others.mean() or 1), BIN_EDGES)[0]
        found.append((others[:, 0].mean(), others[:, -1].mean(), counts / others.size))
    return Distances(*(frozen(np.array(column)) for column in zip(*found, strict=True)))


@dataclass(frozen=True, eq=False, repr=False)
class Curse(Record):
    """Each array has an entry for each number of features. The scores are cross-validated."""

    features: Ints
    distances: Distances
    best_ks: Ints
    knn: Floats  # at each one's best k
    linear: Floats
    margins: Floats  # a smaller gap between the two could be luck
    measure: Measure

    @property
    def edges(self) -> Floats:
        return cube_edge(self.features)

    def to_frame(self) -> pd.DataFrame:
        """A row for each number of features."""
        scores = {"best_k": self.best_ks, "knn": self.knn, "linear": self.linear, "margin": self.margins}
        shape = {"nearest_over_farthest": self.distances.ratio, "cube_edge": self.edges}
        return pd.DataFrame({"features": self.features, **scores, **shape})

    def _summary(self) -> str:
        return f"{self.features[0]} to {self.features[-1]} features, {self.knn[0]:.4f} to {self.knn[-1]:.4f}"


def curse_of_dimensions(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = K_MAX,
    draws: int = 3,
    *,
    measure: MeasureName | None = None,
) -> Curse:
    """Add junk columns step by step, and follow the distances, k-NN at its best k, and the linear model.

    Parameters
    ----------
    data, spec, plan, k_max, measure
        As in `sweep_k`. Every column counts: the spec's selection and learned distance are left out.
    draws : int
        Of the junk; both models get the same ones.

    Returns
    -------
    Curse
        With `features`, `knn`, `linear`, `margins`, `edges` and `distances.ratio`, each of shape (steps,).
    """
    counts, spec = np.array(feature_counts(data)), on_all_columns(spec)
    levels = (counts - counts[0]).tolist()
    if draws < 1:
        raise KnnError("The curse of dimensions needs at least one draw.")
    split = split_rows(data, plan).compact()
    with progress.stretch(0, 0.9):
        races = [_race(split, spec, level, k_max, draws if level else 1, measure) for level in progress.steps(levels)]
    with progress.stretch(0.9, 1):
        distances = distances_with_junk(data, spec, plan, levels)
    best_ks, ours, linear, margins = (frozen(np.array(column)) for column in zip(*races, strict=True))
    return Curse(frozen(counts), distances, best_ks, ours, linear, margins, task_of(data).measure(measure))


def _race(
    split: Split, spec: ModelSpec, junk: int, k_max: int, draws: int, measure: MeasureName | None
) -> tuple[int, float, float, float]:
    """The best k, its score, the linear model's and the margin of luck between them, over all the draws."""
    task, folds, pairs = task_of(split.data, spec), split.folds, []
    judge = task.measure(measure)
    for draw in progress.steps(range(draws)):
        seen = spoil(split, spec, "junk_columns", junk, draw)
        ours = cross_validate(seen.data, seen.spec, folds, k_max, judge)
        linear = tally_rival(split, seen.data, seen.spec, folds, "linear", judge)
        pairs.append([as_sweep(tallies, split, folds, task, measure) for tallies in (ours, linear)])
    k = int(judge.are_best(np.mean([sweep.scores for sweep, _ in pairs], axis=0)).argmax()) + 1
    score, linear_score = np.mean([(sweep.score_at(k), rival.best_score) for sweep, rival in pairs], axis=0)
    gaps = np.mean([sweep.fold_scores_at(k) - rival.fold_scores_at(1) for sweep, rival in pairs], axis=0)
    return k, score, linear_score, margin_of(pairs[0][0], gaps, max(score, linear_score))
