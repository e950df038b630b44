"""A map's cell: one pixel's answer at one k. A vote is packed into 16 bits; an amount is itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from knn_core.arrays import Bools, Floats, Ints, Targets, kernel_input
from knn_core.engine.jit import helper, kernel
from knn_core.engine.search import Neighbors
from knn_core.errors import KnnError
from knn_core.lazy import cached_property
from knn_core.model import Model
from knn_core.tasks import Classification
from knn_core.tasks.mean import running_means
from knn_core.tasks.vote import Ballot, challenge, count_ballot

CLASS_BITS = 0x3FF
SHADE_SHIFT, SHADES = 10, 30  # the winner's share of the vote, in thirtieths
TIED = 1 << 15
CLOSE_ENOUGH = 0.25  # of the training targets' standard deviation


class Poll(NamedTuple):
    """How the labels of one query's neighbours become cells, and room to work that out."""

    ballot: Ballot
    amounts: Floats  # of each label; empty where labels are classes
    voters: Ints  # (k_max,)
    means: Floats  # (k_max,)


@dataclass(frozen=True, eq=False)
class Cells(ABC):
    """The kind of cell that a model's task calls for."""

    dtype: ClassVar[type]
    model: Model

    @property
    @abstractmethod
    def labels(self) -> Ints:
        """For each training row. Rows with one label are alike to the answer."""

    @abstractmethod
    def poll(self, k_max: int) -> Poll: ...

    @abstractmethod
    def predicted(self, cells: Any) -> Targets: ...

    @abstractmethod
    def of_answers(self, answers: Any) -> Any:
        """(queries,) for a model that has no k."""

    @property
    def tolerance(self) -> float:
        """How far apart two answers may be, and still agree."""
        return 0.0

    def agree(self, some: Targets, others: Targets) -> Bools:
        return np.abs(some - others) <= self.tolerance

    def of_neighbors(self, neighbors: Neighbors, ks: Ints) -> Any:
        """(queries, ks)"""
        cells: Any = np.empty((len(neighbors.indices), len(ks)), self.dtype)
        found = kernel_input(neighbors.indices, np.int64), kernel_input(neighbors.distances)
        _poll_all(self.poll(int(ks[-1])), self.labels, *found, kernel_input(ks, np.int64), cells)
        return cells


class VoteCells(Cells):
    dtype = np.uint16

    @cached_property
    def labels(self) -> Ints:
        return kernel_input(self.model.targets, np.int64)

    def poll(self, k_max: int) -> Poll:
        assert isinstance(self.model.task, Classification)
        return _poll(self.model.task.ballot(self.labels, k_max), np.empty(0))

    def predicted(self, cells: Ints) -> Ints:
        return (cells & CLASS_BITS).astype(np.int16)

    def of_answers(self, answers: Any) -> Ints:
        return (answers.predicted | (answers.shares * SHADES).round().astype(int) << SHADE_SHIFT).astype(self.dtype)


class AmountCells(Cells):
    dtype = np.float64

    @cached_property
    def _amounts(self) -> Floats:
        return np.unique(self.model.targets)

    @cached_property
    def labels(self) -> Ints:
        return kernel_input(np.searchsorted(self._amounts, self.model.targets), np.int64)

    def poll(self, k_max: int) -> Poll:
        only_weights = Classification(self.model.spec, 1).ballot(np.zeros(1, np.int64), k_max)
        return _poll(only_weights, self._amounts)

    def predicted(self, cells: Floats) -> Floats:
        return cells

    def of_answers(self, answers: Any) -> Floats:
        return np.asarray(answers.predicted)

    @cached_property
    def tolerance(self) -> float:
        return CLOSE_ENOUGH * float(self.model.targets.std())


def cells_of(model: Model) -> Cells:
    if len(model.data.classes) > CLASS_BITS:
        raise KnnError(f"A map shows at most {CLASS_BITS:,} classes. Choose another target.")
    return VoteCells(model) if model.data.classes else AmountCells(model)


def _poll(ballot: Ballot, amounts: Floats) -> Poll:
    return Poll(ballot, amounts, np.empty(len(ballot.winners), np.int64), np.empty(len(ballot.winners)))


@helper
def _cell(winner: int, share: float, tied: bool) -> int:
    return winner | int(share * SHADES + 0.5) << SHADE_SHIFT | TIED * tied


@helper
def fill_cells(poll: Poll, labels: Ints, rows: Ints, distances: Floats, ks: Ints, cells: Any) -> None:
    """From one query's neighbours, nearest first."""
    ballot = poll.ballot
    if len(poll.amounts):
        for rank in range(len(poll.voters)):
            poll.voters[rank] = labels[rows[rank]]
        running_means(ballot.weighted, poll.amounts, poll.voters, distances, poll.means)
        for i in range(len(ks)):
            cells[i] = poll.means[np.uint64(ks[i] - 1)]
    else:
        count_ballot(ballot, labels, rows, distances)
        for i in range(len(ks)):
            at = np.uint64(ks[i] - 1)
            cells[i] = _cell(ballot.winners[at], ballot.shares[at], ballot.tied[at])


@helper
def cell_of_counts(counts: Ints, k: int) -> int:
    """For equal votes with ties to the first class, where the count of each class is all that matters."""
    leader, lead, tied = 0, 0, False
    for label in range(len(counts)):
        leader, lead, tied = challenge(leader, lead, tied, label, np.int64(counts[label]), False)
    return _cell(leader, lead / k, tied)


@kernel
def _poll_all(poll: Poll, labels: Ints, indices: Ints, distances: Floats, ks: Ints, cells: Any) -> None:
    for query in range(len(indices)):
        fill_cells(poll, labels, indices[query], distances[query], ks, cells[query])
