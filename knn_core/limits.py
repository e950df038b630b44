"""How much data is accepted. Each limit can be set through an environment variable."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from knn_core.errors import KnnError

Item = TypeVar("Item")
Result = TypeVar("Result")

BYTES_PER_MB = 1_000_000  # as the browser counts them
_BYTES_TO_READ_A_CELL, _BYTES_TO_READ_A_ROW = 24, 120
SPARE_COLUMNS = 50  # the target, ids and notes stand in a file without becoming features


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str
    remedy: str

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable, "").strip() or str(self.default)
        if not text.isdecimal() or int(text) < 1:
            raise KnnError(f"{self.variable} must be a whole number above zero, not {text!r}.")
        return int(text)

    def refusal(self, found: str) -> str:
        return f"{found}; the limit is {self.value:,} {self.unit}. {self.remedy}, or raise {self.variable}."

    def require(self, count: int, subject: str, *, spare: int = 0) -> None:
        if count > self.value + spare:
            raise KnnError(self.refusal(f"{subject} has {count:,} {self.unit}"))


MAX_MB = Limit("KNN_LAB_MAX_MB", 200, "MB", "Save fewer rows or columns")
MAX_ROWS = Limit("KNN_LAB_MAX_ROWS", 1_000_000, "rows", "Save a random sample of the rows")
MAX_COLUMNS = Limit("KNN_LAB_MAX_COLUMNS", 2_000, "columns", "Leave some columns out")
MAX_CLASSES = Limit("KNN_LAB_MAX_CLASSES", 100, "classes", "Choose another target or merge classes")


def require_size(n_bytes: int, subject: str = "The file") -> None:
    MAX_MB.require(-(-n_bytes // BYTES_PER_MB), subject)


def require_shape(n_rows: int, n_columns: int) -> None:
    """Refuse a table before it is laid out. Its rows still include blank ones, so they get some room."""
    MAX_COLUMNS.require(n_columns, "The file", spare=SPARE_COLUMNS)
    MAX_ROWS.require(n_rows, "The file", spare=MAX_ROWS.value + 1000)
    require_size(n_rows * n_columns, "With every row filled out to the same width, the table")
    will_need(n_rows * (n_columns * _BYTES_TO_READ_A_CELL + _BYTES_TO_READ_A_ROW))


_on_need: ContextVar[Callable[[int], None] | None] = ContextVar("on_need", default=None)


@contextmanager
def telling_needs(listener: Callable[[int], None] | None) -> Iterator[None]:
    """In this block, `listener` hears of the further bytes that a step will take, and can stop it by raising."""
    token = _on_need.set(listener)
    try:
        yield
    finally:
        _on_need.reset(token)


def with_same_listener(task: Callable[[Item], Result]) -> Callable[[Item], Result]:
    """`task`, for another thread."""
    listener = _on_need.get()

    def run(item: Item) -> Result:
        with telling_needs(listener):
            return task(item)

    return run


def will_need(n_bytes: int) -> None:
    """For a step whose size the job's arguments do not show. A job's steps come one after another."""
    if listener := _on_need.get():
        listener(n_bytes)
