"""How the score falls as noise is added."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data import Dataset
from knn_core.errors import KnnError, require_choice
from knn_core.evaluation.baselines import score_logistic
from knn_core.evaluation.corrupt import NOISE_KINDS, Spoiled, spoil
from knn_core.evaluation.trials import Trial, capped_k, each_fold, gather, run_trial
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import ModelSpec
from knn_core.splits import Fold, Split, SplitPlan, split_rows


@dataclass(frozen=True, eq=False, repr=False)
class NoiseCurve(Record):
    kind: str
    levels: tuple[float, ...]
    k: int
    scores: Floats  # (levels, draws, ks)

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
        return self.ks[self.grid.round(12).argmax(axis=1)]

    def at(self, k: int) -> "NoiseCurve":
        return replace(self, k=min(k, len(self.ks)))

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"level": self.levels, "mean": self.mean, "std": self.std})

    def grid_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.grid, pd.Index(self.levels, name="level"), [f"k={k}" for k in self.ks]).reset_index()

    def _summary(self) -> str:
        points = ", ".join(f"{level:g}: {mean:.4f}" for level, mean in zip(self.levels, self.mean, strict=True))
        return f"{self.kind}, k={self.k}, {points}"


def noise_curve(
    data: Dataset,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    kind: str = "junk_columns",
    levels: Sequence[float] | None = None,
    k: int = 5,
    draws: int = 20,
    *,
    k_max: int = 1,
    score_on: str = "test",
    measure: str = "accuracy",
) -> NoiseCurve:
    """The score at each level of noise, over seeded draws, on the test rows or by "cv".

    Scoring labels stay clean. Every k up to `k_max` comes from the same searches.
    """
    split, folds, levels = _set_up(data, plan, kind, levels, draws, score_on)
    k_max = capped_k(max(k, k_max), folds)

    def search(seen: Spoiled) -> list[Trial]:
        return each_fold(seen.data, folds, lambda fold: run_trial(seen.data, seen.spec, fold, k_max))

    # Labels move no row, unless features are selected by them.
    unmoved = search(spoil(split, spec, kind, 0)) if kind == "label_flips" and spec.reduce != "select" else None

    def score(seen: Spoiled) -> Floats:
        counts = [trial.count(split.data, spec, seen.data.y) for trial in unmoved or search(seen)]
        return gather(folds, counts).mean(measure)

    return NoiseCurve(kind, levels, min(k, k_max), _over_draws(split, spec, kind, levels, draws, score))


def logistic_noise_curve(
    data: Dataset,
    plan: SplitPlan,
    kind: str,
    draws: int,
    *,
    score_on: str = "test",
    measure: str = "accuracy",
) -> NoiseCurve:
    """Logistic regression on the same draws, at the default levels."""
    split, folds, levels = _set_up(data, plan, kind, None, draws, score_on)

    def score(seen: Spoiled) -> Floats:
        return score_logistic(split.data, seen.data, seen.spec, folds).mean(measure)

    return NoiseCurve(kind, levels, 1, _over_draws(split, ModelSpec(), kind, levels, draws, score))


def distance_contrast(data: Dataset, spec: ModelSpec, plan: SplitPlan) -> pd.DataFrame:
    """Why junk hurts: a training row's distance to its nearest and to its farthest other row, on average."""
    split, rows = split_rows(data, replace(plan, max_train=500, max_scored=1)).compact(), []
    for level in progress.steps(NOISE_KINDS["junk_columns"].levels):
        seen = spoil(split, replace(spec, reduce="none"), "junk_columns", level)
        model = fit_model(seen.data, seen.spec, split.train)
        others = model.neighbors_of_own(np.arange(min(100, len(model.rows))), len(model.rows) - 1).distances
        nearest, farthest = others[:, 0].mean(), others[:, -1].mean()
        rows.append((level, nearest, farthest, nearest / (farthest or 1)))
    return pd.DataFrame(rows, columns=["level", "nearest", "farthest", "ratio"])


def _set_up(
    data: Dataset, plan: SplitPlan, kind: str, levels: Sequence[float] | None, draws: int, score_on: str
) -> tuple[Split, Sequence[Fold], tuple[float, ...]]:
    require_choice("kind of noise", kind, NOISE_KINDS)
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
