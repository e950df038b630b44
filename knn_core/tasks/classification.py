"""Predicting a class: the neighbours vote."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from knn_core import ks
from knn_core.arrays import Bools, Floats, Ints, Targets, frozen, kernel_input
from knn_core.data.rows import Rows
from knn_core.engine.search import Neighbors
from knn_core.errors import require_choice
from knn_core.phrases import quoted
from knn_core.spec import ModelSpec
from knn_core.tasks.measures import Measure
from knn_core.tasks.tallies import Counts
from knn_core.tasks.task import FOREST, Answers, Rival, Task, for_trees
from knn_core.tasks.vote import NO_CUTOFF, Ballot, count_all, empty_room, vote_all

_LARGE_FIT = 1_000_000  # rows times weights


@dataclass(frozen=True, eq=False)
class Votes(Answers):
    tied: Bools  # (queries,)
    class_shares: Floats  # (queries, classes) each row sums to 1

    @property
    def shares(self) -> Floats:
        """The winner's part of the vote. It is not a probability."""
        return self.class_shares[np.arange(len(self.predicted)), self.predicted]

    def columns(self, data: Rows) -> dict[str, Any]:
        return {"predicted": data.decode_targets(self.predicted), "vote_share": self.shares, "tied": self.tied}

    def badness(self, truth: Targets) -> Floats:
        return np.where(self.predicted == truth, 0, np.maximum(self.shares, 1e-9))


@dataclass(frozen=True, eq=False)
class Classification(Task):
    name, votes, truth_name = "classification", True, "class"
    measures = ("accuracy", "balanced_accuracy", "macro_f1", "precision", "recall", "f1", "auc")
    rivals: ClassVar[dict[Rival, str]] = {
        "constant": "always guessing one class",
        "linear": "logistic regression",
        "forest": "a random forest",
    }

    n_classes: int
    interest: int = 0  # a class code
    interest_name: str = ""

    @classmethod
    def of(cls, data: Rows, spec: ModelSpec) -> "Classification":
        if spec.interest is not None:
            require_choice("class of interest", spec.interest, data.classes)
        rarest = min(reversed(data.classes), key=data.class_counts.__getitem__)
        interest = rarest if spec.interest is None else spec.interest
        return cls(spec, len(data.classes), data.classes.index(interest), interest)

    def measure(self, name: str | None = None) -> Measure:
        """One that is about a single class names it, so its title may hold the user's own words."""
        measure = super().measure(name)
        return (
            replace(measure, title=f"{measure.title} of {quoted(self.interest_name)}")
            if measure.of_one_class
            else measure
        )

    def ballot(self, targets: Targets, k_max: int) -> Ballot:
        """`targets` are the training rows', from which balanced votes take their class sizes."""
        spec, sizes = self.spec, np.ones(self.n_classes)
        if spec.balance:
            sizes = np.maximum(sizes, np.bincount(targets, minlength=self.n_classes))
        weighted, nearest_wins_ties = spec.weights == "distance", spec.ties == "nearest"
        cutoff = NO_CUTOFF if spec.cutoff is None else float(spec.cutoff)
        room = empty_room(self.n_classes, k_max)
        return Ballot(weighted, nearest_wins_ties, bool(spec.balance), sizes, self.interest, cutoff, *room)

    def answer(self, neighbors: Neighbors, targets: Targets, k: int) -> Votes:
        queries, k_max = neighbors.indices.shape
        winners, tied, shares = (
            np.empty(queries, np.int64),
            np.empty(queries, bool),
            np.empty((queries, self.n_classes)),
        )
        vote_all(self.ballot(targets, ks.searched(k, k_max)), *_inputs(neighbors, targets), winners, tied, shares)
        return Votes(frozen(winners), frozen(tied), frozen(shares))

    def tally_every_k(self, neighbors: Neighbors, targets: Targets, truth: Targets, measure: Measure) -> Counts:
        queries, k_max = neighbors.indices.shape
        right, predicted = np.zeros((2, k_max, self.n_classes), np.int64)
        tied, shares = np.zeros(k_max, np.int64), np.empty((queries if measure.ranks else 0, k_max))
        given = *_inputs(neighbors, targets), kernel_input(truth, np.int64)
        count_all(self.ballot(targets, k_max), *given, right, predicted, tied, shares)
        ranking = (shares, truth == self.interest) if measure.ranks else (None, None)
        return Counts(right, predicted, self._count(truth), tied, self.interest, *ranking)

    def tally(self, answers: Votes, truth: Targets) -> Counts:
        right, predicted = self._count(truth[answers.predicted == truth]), self._count(answers.predicted)
        ranking = answers.class_shares[:, [self.interest]], truth == self.interest
        tied = np.array([answers.tied.sum()])
        return Counts(right[None], predicted[None], self._count(truth), tied, self.interest, *ranking)

    def constant_answers(self, fitted: Targets, training: Targets, count: int, measure: Measure) -> Votes:
        # Among equal classes, a fold's own commonest is the one that its scored rows hold least of.
        return self._always(self.interest if measure.of_one_class else self._count(training).argmax(), count)

    def rival_answers(self, rival: Rival, train: Floats, targets: Targets, queries: Floats) -> Votes:
        if (targets == targets[0]).all():
            return self._always(targets[0], len(queries))
        weighting = {"class_weight": "balanced" if self.spec.balance else None}
        shares, known = np.zeros((len(queries), self.n_classes)), np.unique(targets)
        if rival == "linear":
            shares[:, known] = self._logistic(train, targets, **weighting).predict_proba(queries)
        else:
            with self.rival_forest(train, targets, **weighting) as forest:
                shares[:, known] = forest.predict_proba(for_trees(queries))
        standing = shares.copy()
        if self.spec.cutoff is not None:
            standing[:, self.interest] = np.where(shares[:, self.interest] >= self.spec.cutoff, 2, -1)
        return Votes(standing.argmax(axis=1), np.zeros(len(queries), bool), shares)

    def forest(self, **settings: Any) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(**FOREST | settings)

    def explained(self, centred: Floats, targets: Targets) -> Floats:
        return np.square(class_means(centred, targets)).T @ np.bincount(targets)

    def as_classes(self, targets: Targets) -> Ints:
        return targets

    def _logistic(self, train: Floats, targets: Targets, **settings: Any) -> Any:
        from sklearn.linear_model import LogisticRegression  # slow to import, and few pages need it

        rows, weights = len(train), train.shape[1] * self.n_classes
        if rows * weights > _LARGE_FIT:
            # With more weights than rows, the last steps take most of the time and only fit the noise.
            train, settings = np.asarray(train, np.float32), settings | ({"tol": 1e-3} if weights > rows else {})
        return LogisticRegression(max_iter=1000, **settings).fit(train, targets)

    def _count(self, codes: Ints) -> Ints:
        return np.bincount(codes, minlength=self.n_classes)

    def _always(self, code: Any, count: int) -> Votes:
        codes = np.full(count, code)
        return Votes(codes, np.zeros(count, bool), np.eye(self.n_classes)[codes])


def class_means(points: Floats, labels: Ints) -> Floats:
    """(classes, columns); zeros for a class with no rows."""
    counts = np.bincount(labels)
    return (labels == np.arange(len(counts))[:, None]) @ points / np.maximum(counts, 1)[:, None]


def _inputs(neighbors: Neighbors, labels: Ints) -> tuple[Ints, Ints, Floats]:
    return kernel_input(labels, np.int64), kernel_input(neighbors.indices, np.int64), kernel_input(neighbors.distances)
