"""How the score falls as noise is added."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from knn_core import ks, progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data.rows import Rows
from knn_core.errors import KnnError, require_choice
from knn_core.evaluation.baselines import tally_rival
from knn_core.evaluation.corrupt import NOISE_KINDS, NoiseName, Spoiled, noise_kinds, spoil
from knn_core.evaluation.trials import capped_k, gather, run_trials
from knn_core.records import Record
from knn_core.spec import K_MAX, K, ModelSpec
from knn_core.splits import Fold, Split, SplitPlan, split_rows
from knn_core.tasks import Measure, MeasureName, task_of

ScoredRows = Literal["test", "cv"]


@dataclass(frozen=True, eq=False, repr=False)
class NoiseCurve(Record):
    """The score at each level of noise.

    Attributes
    ----------
    mean, std : arrays of shape (levels,)
        Over the draws, at `k`.
    grid : array of shape (levels, ks)
    """

    kind: str
    levels: tuple[float, ...]
    k: int
    scores: Floats  # (levels, draws, ks)
    measure: Measure

    @property
    def ks(self) -> Ints:
        return np.arange(1, self.scores.shape[2] + 1)

    @property
    def draws(self) -> int:
        return self.scores.shape[1]

    @property
    def mean(self) -> Floats:
        return self.grid[:, self.k - 1]

    @property
    def std(self) -> Floats:
        """The population standard deviation over the draws."""
        at_k = self.scores[:, :, self.k - 1]
        return (at_k - at_k[:, :1]).std(axis=1)  # shifted, so that equal draws give exactly 0

    @property
    def grid(self) -> Floats:
        """(levels, ks) the mean over the draws."""
        return self.scores.mean(axis=1)

    @property
    def best_ks(self) -> Ints:
        return self.ks[self.measure.are_best(self.grid, axis=1).argmax(axis=1)]

    @property
    def best_scores(self) -> Floats:
        return self.grid[np.arange(len(self.levels)), self.best_ks - 1]

    def at(self, k: int) -> "NoiseCurve":
        return replace(self, k=ks.searched(k, len(self.ks)))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"level": self.levels, "mean": self.mean, "std": self.std})

    def grid_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.grid, pd.Index(self.levels, name="level"), [f"k={k}" for k in self.ks]).reset_index()

    def _summary(self) -> str:
        points = ", ".join(f"{level:g}: {mean:.4f}" for level, mean in zip(self.levels, self.mean, strict=True))
        return f"{self.kind}, k={self.k}, {points}"


def noise_curve(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    kind: NoiseName = "junk_columns",
    levels: Sequence[float] | None = None,
    k: int = K,
    draws: int = 20,
    *,
    k_max: int = K_MAX,
    score_on: ScoredRows = "test",
    measure: MeasureName | None = None,
) -> NoiseCurve:
    """The score at each level of noise, over seeded draws. The scored rows' targets stay clean.

    Parameters
    ----------
    data, spec, plan, measure
        As in `sweep_k`.
    kind : "junk_columns", "feature_jitter" or "missing_cells"; "label_flips" for classes;
        "target_noise" or "outliers" for an amount
    levels : sequence of float, optional
        A count of columns, a share of rows or cells, or a number of standard deviations.
    k, k_max : int
        Every k up to the larger comes from the same searches.
    draws : int
    score_on : "test" or "cv"
        Use "cv" if you will choose k from the result.

    Returns
    -------
    NoiseCurve
    """
    split, folds, levels = _set_up(data, plan, kind, levels, draws, score_on)
    k, k_max, task = capped_k(k, folds), capped_k(max(k, k_max), folds), task_of(split.data, spec)
    judge, moves_rows = task.measure(measure), spec.reads_targets or not NOISE_KINDS[kind].spoils_targets_of
    unmoved = () if moves_rows else run_trials(split.data, spec, folds, k_max)

    def score(seen: Spoiled) -> Floats:
        trials = unmoved or run_trials(seen.data, seen.spec, folds, k_max)
        return gather(folds, [trial.tally(task, judge, split.data.y, seen.data.y) for trial in trials]).mean(judge)

    return NoiseCurve(kind, levels, k, _over_draws(split, spec, kind, levels, draws, score), judge)


def linear_noise_curve(
    data: Rows,
    spec: ModelSpec,
    plan: SplitPlan,
    kind: str,
    draws: int,
    levels: Sequence[float] | None = None,
    *,
    score_on: ScoredRows = "test",
    measure: MeasureName | None = None,
) -> NoiseCurve:
    """The linear model on the same draws."""
    split, folds, levels = _set_up(data, plan, kind, levels, draws, score_on)
    judge = task_of(data).measure(measure)

    def score(seen: Spoiled) -> Floats:
        return tally_rival(split, seen.data, seen.spec, folds, "linear", judge).mean(judge)

    return NoiseCurve(kind, levels, 1, _over_draws(split, spec, kind, levels, draws, score), judge)


def _set_up(
    data: Rows, plan: SplitPlan, kind: str, levels: Sequence[float] | None, draws: int, score_on: str
) -> tuple[Split, Sequence[Fold], tuple[float, ...]]:
    require_choice("kind of noise", kind, noise_kinds(data))
    require_choice("score_on", score_on, ("test", "cv"))
    levels = NOISE_KINDS[kind].levels if levels is None else tuple(levels)
    if draws < 1 or not levels:
        raise KnnError("A noise curve needs at least one level and one draw.")
    split = split_rows(data, plan).compact()
    return split, [split.test_fold] if score_on == "test" else split.folds, levels


def _over_draws(
    split: Split,
    spec: ModelSpec,
    kind: str,
    levels: Sequence[float],
    draws: int,
    score: Callable[[Spoiled], Floats],
) -> Floats:
    by_level = []
    for level in progress.steps(levels):
        scores = [score(spoil(split, spec, kind, level, draw)) for draw in progress.steps(range(draws if level else 1))]
        by_level.append(np.broadcast_to(scores, (draws, len(scores[0]))))
    return frozen(np.array(by_level))
