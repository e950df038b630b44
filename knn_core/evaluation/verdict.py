"""Predictions for rows whose targets are known: their score, and where they go wrong."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knn_core import ks
from knn_core.arrays import Floats, Ints, Targets
from knn_core.data.rows import Rows
from knn_core.errors import KnnError
from knn_core.evaluation.sweep import Sweep, as_sweep, rounds_of
from knn_core.evaluation.trials import Trial, gather, run_trials
from knn_core.evaluation.uncertainty import score_interval
from knn_core.lazy import cached_property
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import K, ModelSpec
from knn_core.splits import Fold, Split, SplitPlan, split_rows
from knn_core.tasks import Answers, MeasureName, Task, task_of
from knn_core.tasks.classification import Votes

RANGE_SHARE = 0.9


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Record):
    """Predictions for the test rows, or for the training rows by cross-validation.

    Attributes
    ----------
    k : int
        The k that was used.
    rows, truth, predictions : arrays of shape (rows,)
    accuracy, right, confusion
        For classes.
    residuals : array of shape (rows,)
        For an amount.
    """

    split: Split
    spec: ModelSpec
    k: int
    trials: tuple[Trial, ...]

    def at(self, k: int) -> "Evaluation":
        """At another k that was searched."""
        return replace(self, k=ks.searched(k, self.k_max))

    def voted_by(self, spec: ModelSpec) -> "Evaluation":
        """The same neighbours under other weights, ties, balance or cut-off; nothing is searched again."""
        if spec.for_search != self.spec.for_search:
            raise KnnError("That model has other neighbours. Evaluate it afresh.")
        return replace(self, spec=spec)

    def sweep(self, measure: MeasureName | None = None) -> Sweep:
        """The score for every k that was searched."""
        tallies = [trial.tally(self.task, self.task.measure(measure), self.data.y) for trial in self.trials]
        return as_sweep(gather(self._folds, tallies), self.split, self._folds, self.task, measure)

    def score(self, measure: MeasureName | None = None) -> float:
        """By any measure of the task; accuracy or RMSE when none is named."""
        pairs = zip(self._answers_by_fold, self._folds, strict=True)
        tallies = [self.task.tally(answers, self.data.y[fold.score]) for answers, fold in pairs]
        return float(gather(self._folds, tallies).mean(self.task.measure(measure))[0])

    def interval_of(self, measure: MeasureName | None = None) -> tuple[float, float]:
        """The 95% interval of that score, counting rows that depend on each other as one."""
        units = self.rows if self.split.units is None else self.split.units[self.rows]
        return score_interval(self.task, self.task.measure(measure), self.answers, self.truth, units)

    @property
    def interval(self) -> tuple[float, float]:
        return self.interval_of()

    @property
    def data(self) -> Rows:
        return self.split.data

    @cached_property
    def task(self) -> Task:
        return task_of(self.data, self.spec)

    @property
    def k_max(self) -> int:
        return self.trials[0].neighbors.indices.shape[1]

    @cached_property
    def rows(self) -> Ints:
        return np.concatenate([fold.score for fold in self._folds[: self._one_round]])

    @cached_property
    def answers(self) -> Answers:
        parts = self._answers_by_fold[: self._one_round]
        return parts[0].joined(parts)

    @cached_property
    def truth(self) -> Targets:
        return self.data.y[self.rows]

    @property
    def predictions(self) -> Targets:
        return self.answers.predicted

    @property
    def total(self) -> int:
        return len(self.rows)

    @property
    def units(self) -> int:
        """How many of the rows are independent of each other."""
        return self.split.count_units(self.rows)

    @property
    def votes(self) -> Votes:
        if not isinstance(self.answers, Votes):
            raise KnnError('An amount is not right or wrong. Use score("rmse"), or the residuals.')
        return self.answers

    @property
    def right(self) -> int:
        return int((self.votes.predicted == self.truth).sum())

    @property
    def accuracy(self) -> float:
        return self.right / self.total

    @property
    def confusion(self) -> Ints:
        """(true class, predicted class)"""
        n = self.votes.class_shares.shape[1]
        return np.bincount(self.truth * n + self.predictions, minlength=n * n).reshape(n, n)

    @property
    def residuals(self) -> Floats:
        """Actual less predicted."""
        if self.task.votes:
            raise KnnError("Classes have no residuals. Use the confusion matrix, or mistakes().")
        return (self.truth - self.predictions).astype(float)

    @property
    def residual_range(self) -> tuple[float, float]:
        """Nine residuals in ten lie between these."""
        low, high = np.quantile(self.residuals, [(1 - RANGE_SHARE) / 2, (1 + RANGE_SHARE) / 2], method="weibull")
        return float(low), float(high)

    def share_within(self, residual_range: tuple[float, float]) -> float:
        """The share of rows whose residual lies in that range."""
        return float(np.mean((residual_range[0] <= self.residuals) & (self.residuals <= residual_range[1])))

    def mistakes(self) -> pd.DataFrame:
        """The rows predicted wrongly, worst first: the surest wrong vote, or the largest miss."""
        badness = self.answers.badness(self.truth)
        return self.to_frame().iloc[np.argsort(-badness, kind="stable")[: np.count_nonzero(badness)]]

    def to_frame(self) -> pd.DataFrame:
        """A row for each prediction; the index is the row of the dataset."""
        known = {"line": self.data.lines[self.rows], self.task.truth_name: self.data.decode_targets(self.truth)}
        return pd.DataFrame({**known, **self.answers.columns(self.data)}, index=self.rows)

    @cached_property
    def _folds(self) -> list[Fold]:
        return [trial.fold for trial in self.trials]

    @property
    def _one_round(self) -> int:
        """Repeated folds score each row several times; tables show it once."""
        return len(self.trials) // rounds_of(self.split, self._folds)

    @cached_property
    def _answers_by_fold(self) -> list[Answers]:
        return [self.task.answer(trial.neighbors, self.data.y[trial.fold.fit], self.k) for trial in self.trials]

    def _summary(self) -> str:
        right = f"{self.right} of {self.total} right" if self.task.votes else f"{self.total} rows"
        low, high = self.interval
        return f"k={self.k}, {right}, {self.task.measure().name}={self.score():.4f} ({low:.3f} to {high:.3f})"


def evaluate(data: Rows, spec: ModelSpec = ModelSpec(), plan: SplitPlan = SplitPlan(), k: int = K) -> Evaluation:
    """Fit on the training rows and predict the test rows.

    Parameters
    ----------
    data, spec, plan
        As in `sweep_k`.
    k : int
        It is capped at the number of training rows.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> import knn_core as knn
    >>> round(knn.evaluate(knn.load_sample("diabetes"), k=12).score("r2"), 4)
    0.3539
    """
    split = split_rows(data, plan)
    return _evaluation(split, spec, run_trials(data, spec, [split.test_fold], k))


def cross_predict(data: Rows, spec: ModelSpec = ModelSpec(), plan: SplitPlan = SplitPlan(), k: int = K) -> Evaluation:
    """Predict each training row from the other folds. It never sees the test rows.

    Parameters
    ----------
    data, spec, plan, k
        As in `evaluate`.

    Returns
    -------
    Evaluation
    """
    split = split_rows(data, plan)
    return _evaluation(split, spec, run_trials(data, spec, split.folds, k))


def outvote_training_rows(data: Rows, spec: ModelSpec, plan: SplitPlan, k: int) -> Evaluation:
    """Each training row as the others see it. Its mistakes are rows whose neighbours contradict their target."""
    split = split_rows(data, plan)
    model = fit_model(data, spec, split.train)
    places = np.arange(len(model.rows))[: plan.max_scored]
    return _evaluation(split, spec, (Trial(Fold(model.rows, model.rows[places]), model.neighbors_of_own(places, k)),))


def _evaluation(split: Split, spec: ModelSpec, trials: tuple[Trial, ...]) -> Evaluation:
    return Evaluation(split, spec, trials[0].neighbors.indices.shape[1], trials)
