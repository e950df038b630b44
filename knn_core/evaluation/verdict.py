"""The score on the test rows, and where the model goes wrong."""

import time
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Ints
from knn_core.data import Dataset
from knn_core.engine.search import nearest
from knn_core.evaluation.trials import Trial, run_trial
from knn_core.evaluation.uncertainty import count_predictions, score, wilson_interval
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import ModelSpec
from knn_core.splits import Fold, SplitPlan, split_rows
from knn_core.tasks.vote import Votes, vote


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Record):
    """Predictions for rows whose classes are known."""

    data: Dataset
    spec: ModelSpec
    k: int
    trial: Trial

    def at(self, k: int) -> "Evaluation":
        """Another k from the same search, as far as that went."""
        return replace(self, k=min(k, self.trial.neighbors.indices.shape[1]))

    @property
    def rows(self) -> Ints:
        return self.trial.fold.score

    @cached_property
    def votes(self) -> Votes:
        labels = self.data.y[self.trial.fold.fit]
        return vote(self.trial.neighbors, labels, len(self.data.classes), self.spec, self.k)

    @cached_property
    def truth(self) -> Ints:
        return self.data.y[self.rows]

    @property
    def predictions(self) -> Ints:
        return self.votes.winners

    @property
    def right(self) -> int:
        return int((self.predictions == self.truth).sum())

    @property
    def total(self) -> int:
        return len(self.rows)

    @property
    def wrong(self) -> int:
        return self.total - self.right

    @property
    def accuracy(self) -> float:
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy."""
        return wilson_interval(self.right, self.total)

    @property
    def balanced_accuracy(self) -> float:
        counts = count_predictions(self.predictions, self.truth, len(self.data.classes))
        return float(score(counts, "balanced_accuracy")[0])

    @property
    def mean_share(self) -> float:
        return float(self.votes.shares.mean())

    @property
    def ties(self) -> int:
        return int(self.votes.tied.sum())

    @property
    def confusion(self) -> Ints:
        """(true class, predicted class)"""
        n = len(self.data.classes)
        return np.bincount(self.truth * n + self.predictions, minlength=n * n).reshape(n, n)

    def confusion_frame(self) -> pd.DataFrame:
        table = pd.DataFrame(self.confusion, columns=[f"predicted {name}" for name in self.data.classes])
        table.insert(0, "true class", self.data.classes)
        return table

    def recall(self) -> pd.DataFrame:
        found, rows = self.confusion.diagonal(), self.confusion.sum(axis=1)
        shares = found / np.where(rows, rows, np.nan)
        return pd.DataFrame({"class": self.data.classes, "rows": rows, "found": found, "recall": shares})

    def by_share(self) -> pd.DataFrame:
        """How often the answer is right, for each vote share to the nearest tenth."""
        right = pd.Series(self.predictions == self.truth)
        table = right.groupby(self.votes.shares.round(1)).agg(rows="size", right="sum", accuracy="mean")
        return table.rename_axis("vote_share").reset_index()

    def mistakes(self) -> pd.DataFrame:
        """The rows predicted wrongly, surest first; the index is the row of the dataset."""
        wrong = self.to_frame()[self.predictions != self.truth]
        return wrong.sort_values("vote_share", ascending=False, kind="stable")

    def to_frame(self) -> pd.DataFrame:
        names = np.array(self.data.classes, dtype=object)
        classes = {"class": names[self.truth], "predicted": names[self.predictions]}
        vote = {"vote_share": self.votes.shares, "tied": self.votes.tied}
        return pd.DataFrame({"line": self.data.lines[self.rows], **classes, **vote}, index=self.rows)

    def _summary(self) -> str:
        low, high = self.interval
        return f"k={self.k}, {self.right} of {self.total} right, accuracy={self.accuracy:.4f} ({low:.3f} to {high:.3f})"


def evaluate(data: Dataset, spec: ModelSpec = ModelSpec(), plan: SplitPlan = SplitPlan(), k: int = 5) -> Evaluation:
    """Fit on the training rows and predict the test rows."""
    fold = split_rows(data, plan).test_fold
    return Evaluation(data, spec, k, run_trial(data, spec, fold, k))


def evaluate_over_seeds(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int, seeds: int) -> pd.DataFrame:
    """One row for each of the seeds 0, 1, ..."""
    rows = []
    for seed in progress.steps(range(seeds)):
        result = evaluate(data, spec, replace(plan, seed=seed), k)
        unanimous = int((result.votes.shares[result.predictions != result.truth] == 1).sum())
        rows.append((result.accuracy, result.mean_share, result.wrong, unanimous))
    return pd.DataFrame(rows, columns=["accuracy", "vote_share", "wrong", "wrong_and_unanimous"])


def outvote_training_rows(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> Evaluation:
    """Each training row as the others see it. Its mistakes are rows whose neighbours contradict their label."""
    model = fit_model(data, spec, split_rows(data, plan).train)
    places, k = np.arange(len(model.rows))[: plan.max_scored], min(k, len(model.rows) - 1)
    return Evaluation(data, spec, k, Trial(Fold(model.rows, model.rows[places]), model.neighbors_of_own(places, k)))


def prediction_times(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> pd.DataFrame:
    """Measured here and now: the time to find neighbours for 500 rows, against the number of training rows."""
    model = fit_model(data, spec, split_rows(data, plan).train[:50_000])
    queries = model.train[np.arange(500) % len(model.train)]
    sizes = np.unique(np.linspace(0, len(model.train), 6)[1:].astype(int).clip(k))

    def seconds(size: int) -> float:
        start = time.perf_counter()
        nearest(model.train[:size], queries, k, spec.metric, p=spec.p)
        return time.perf_counter() - start

    best = [min(seconds(size) for _ in range(3)) for size in progress.steps(sizes.tolist())]
    return pd.DataFrame({"training_rows": sizes, "microseconds_a_row": np.array(best) / len(queries) * 1e6})
