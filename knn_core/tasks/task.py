"""What every task offers. The rest of the code asks a Task, and does not branch on its name."""

import math
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Literal, Self

import numpy as np

from knn_core.arrays import Bools, Floats, Ints, Targets
from knn_core.data.rows import Rows, TaskName
from knn_core.engine import pool
from knn_core.engine.search import Neighbors
from knn_core.errors import KnnError
from knn_core.spec import ModelSpec
from knn_core.tasks.measures import MEASURES, Measure, MeasureName
from knn_core.tasks.tallies import Tallies

Rival = Literal["constant", "linear", "forest"]

FOREST: dict[str, Any] = {"n_estimators": 50, "random_state": 0}
TREE_ROWS = 2500  # the most that one tree of a rival forest draws
_CELLS_WORTH_THREADS = 10_000
# For each tree scikit-learn swaps the process's warning filters, and two forests that do so at once lose them.
_forest_lock = threading.Lock()


def for_trees(points: Floats) -> Floats:
    """They work in float32, and only the order of the values matters to them."""
    return np.clip(np.asarray(points), -1e30, 1e30)


@dataclass(frozen=True, eq=False)
class Answers(ABC):
    """A model's answers at one k. Every field has an entry for each query."""

    predicted: Targets

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def take(self, places: Ints | Bools) -> Self:
        return type(self)(*(getattr(self, field.name)[places] for field in fields(self)))

    @abstractmethod
    def columns(self, data: Rows) -> dict[str, Any]:
        """As columns of a table, in the data's own words."""

    @abstractmethod
    def badness(self, truth: Targets) -> Floats:
        """For each query: 0 where the answer is right, and more the worse it is."""


@dataclass(frozen=True, eq=False)
class Task(ABC):
    name: ClassVar[TaskName]
    measures: ClassVar[tuple[MeasureName, ...]]  # the default first
    rivals: ClassVar[Mapping[Rival, str]]  # their names
    votes: ClassVar[bool]  # whether neighbours vote, so that an answer is right or wrong, and can tie
    truth_name: ClassVar[str]  # for a column of true targets

    spec: ModelSpec

    def measure(self, name: str | None = None) -> Measure:
        """That measure, or the task's default."""
        if name is not None and name not in self.measures:
            raise KnnError(f"{name!r} is no measure for {self.name}. Choose one of: {', '.join(self.measures)}.")
        return MEASURES[name or self.measures[0]]

    @abstractmethod
    def answer(self, neighbors: Neighbors, targets: Targets, k: int) -> Answers:
        """From the k nearest. `targets` are those of all the rows that were searched."""

    @abstractmethod
    def tally_every_k(self, neighbors: Neighbors, targets: Targets, truth: Targets, measure: Measure) -> Tallies:
        """For k = 1, 2, ... as far as the search went, in one walk along each list."""

    @abstractmethod
    def tally(self, answers: Any, truth: Targets) -> Tallies:
        """Tallies with a single entry along the k axis."""

    @abstractmethod
    def constant_answers(self, fitted: Targets, training: Targets, count: int, measure: Measure) -> Answers:
        """The best that can be done without the features. `fitted` is a fold's part of the `training` targets."""

    @abstractmethod
    def rival_answers(self, rival: Rival, train: Floats, targets: Targets, queries: Floats) -> Answers:
        """Those of one of scikit-learn's models."""

    @abstractmethod
    def forest(self, **settings: Any) -> Any:
        """scikit-learn's random forest for this task, not yet fitted."""

    @contextmanager
    def grown_forest(self, points: Floats, targets: Targets, **settings: Any) -> Iterator[Any]:
        """To be used within the block."""
        forest = self.forest(n_jobs=pool.THREADS if math.prod(points.shape) > _CELLS_WORTH_THREADS else 1, **settings)
        with _forest_lock, warnings.catch_warnings():
            with warnings.catch_warnings():  # even one forest's threads can lose them
                forest.fit(for_trees(points), targets)
            yield forest.set_params(n_jobs=1)  # threads would add up the votes in any order

    def rival_forest(self, points: Floats, targets: Targets, **settings: Any) -> AbstractContextManager[Any]:
        return self.grown_forest(
            points, targets, max_samples=TREE_ROWS if len(points) > TREE_ROWS else None, **settings
        )

    @abstractmethod
    def explained(self, centred: Floats, targets: Targets) -> Floats:
        """(columns,) how much of each column's sum of squares the target accounts for."""

    @abstractmethod
    def as_classes(self, targets: Targets) -> Ints:
        """For methods that know only classes."""
