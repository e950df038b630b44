"""Fills gaps, scales numbers and one-hot encodes categories, from the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from knn_core.arrays import Floats, Ints, kernel_input
from knn_core.engine import pool
from knn_core.engine.coded_rows import CodedRows
from knn_core.engine.jit import kernel
from knn_core.lazy import cached_property
from knn_core.spec import GAP_CODE, ModelSpec

GAP_CATEGORY = -2  # a gap is a category of its own; -1 is one that the file never had
_WIDEST_PLAIN = 16  # columns for each feature, past which codes are quicker to search as well as smaller
MOST_PLAIN_CELLS = 2_000_000
_COST_OF_A_CELL = 30  # in multiply-adds: the time goes into reading and writing memory


@dataclass(frozen=True, eq=False)
class _Gaps:
    X: Floats
    rows: Ints
    columns: Ints
    use_code: bool

    @cached_property
    def fills(self) -> Floats:
        """Worked out when the first gap is met, as most data has none."""
        if self.use_code:
            return np.full(len(self.columns), GAP_CODE)
        ordered = np.sort(self.X[np.ix_(self.rows, self.columns)].T, axis=1)  # gaps come last
        known = (~np.isnan(ordered)).sum(axis=1)
        each = np.arange(len(ordered))
        return np.nan_to_num((ordered[each, (known - 1) // 2] + ordered[each, known // 2]) / 2)

    def filled_numbers(self, X: Floats, rows: Ints) -> Floats:
        """A new array."""
        assert X.shape[1] >= self.X.shape[1] and np.all((rows >= 0) & (rows < len(X))), "Clipping checks no bounds."
        X, numbers = kernel_input(X), np.empty((len(rows), len(self.columns)))

        def gather_and_find_gap(part: slice) -> bool:
            if len(self.columns) == X.shape[1]:
                X.take(rows[part], 0, numbers[part], "clip")  # in its default mode it would make a second copy
            else:
                X.take(rows[part], 0).take(self.columns, 1, numbers[part], "clip")
            return bool(np.isnan(numbers[part].min(initial=0)))

        if any(pool.run_blocks(gather_and_find_gap, len(rows), cost=_COST_OF_A_CELL * len(self.columns))):
            np.copyto(numbers, self.fills, where=np.isnan(numbers))
        return numbers


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns rows of features into points: the scaled numbers first, then each category's 0/1 columns."""

    gaps: _Gaps
    centre: Floats  # (numbers,)
    spread: Floats
    levels: dict[int, Ints]  # feature -> the category codes that the training rows hold

    @cached_property
    def sources(self) -> Ints:
        """The feature behind each column of a point."""
        repeats = [np.full(len(codes), feature) for feature, codes in self.levels.items()]
        return np.concatenate([self.gaps.columns, *repeats])

    def encode(self, X: Floats, rows: Ints | None = None) -> Floats:
        """X, or those rows of it. Many rows of many-valued categories come as `CodedRows`, not as an array."""
        rows = np.arange(len(X)) if rows is None else rows
        return self._points(self.gaps.filled_numbers(X, rows), X, rows)

    def _points(self, numbers: Floats, X: Floats, rows: Ints) -> Floats:
        """Of X[rows], whose filled `numbers` are scaled in place."""
        centre, spread, cost = kernel_input(self.centre), kernel_input(self.spread), _COST_OF_A_CELL * len(self.centre)
        pool.run_blocks(lambda part: _scale(numbers[part], centre, spread), len(rows), cost=cost)
        if not self.levels:
            return numbers
        coded = self._with_categories(numbers, X.take(rows, axis=0))
        return cast(Floats, coded) if stays_coded(len(rows), X.shape[1], len(self.sources)) else np.asarray(coded)

    def _with_categories(self, numbers: Floats, X: Floats) -> CodedRows:
        count = numbers.shape[1]
        values, columns = np.empty(X.shape), np.empty(X.shape, np.int32)
        values[:, :count], columns[:, :count] = numbers, np.arange(count)
        first = count
        for place, (feature, known) in enumerate(self.levels.items(), count):
            codes = _codes(X[:, feature])
            ranks = np.searchsorted(known[:-1], codes)
            values[:, place], columns[:, place] = known[ranks] == codes, first + ranks
            first += len(known)
        owners = np.repeat(np.arange(X.shape[1]), [1] * count + [len(known) for known in self.levels.values()])
        return CodedRows(values, columns, owners, count, np.zeros(len(owners)))

    def decode(self, point: Floats) -> Floats:
        """One point back to a row of features; each category takes its strongest column."""
        row = np.empty(len(self.centre) + len(self.levels))
        row[self.gaps.columns] = point[: len(self.centre)] * self.spread + self.centre
        for feature, codes in self.levels.items():
            row[feature] = as_values(codes)[point[self.sources == feature].argmax()]
        return row

    def filled(self, X: Floats) -> Floats:
        """The rows in their own units, with gaps as the model sees them."""
        filled = np.where(np.isnan(X), GAP_CATEGORY, X)
        filled[:, self.gaps.columns] = self.gaps.filled_numbers(X, np.arange(len(X)))
        return filled


def fit_encoder(X: Floats, rows: Ints, categories: Sequence[object], spec: ModelSpec) -> tuple[Encoder, Floats]:
    """An encoder fitted on X[rows], and those rows' points. `categories` is None for a number."""
    columns = np.array([j for j, names in enumerate(categories) if names is None], dtype=np.intp)
    gaps = _Gaps(X, rows, columns, spec.gaps == "code")
    numbers = gaps.filled_numbers(X, rows)
    centre, spread = np.zeros(len(columns)), np.ones(len(columns))
    scaled = slice(len(columns) - spec.unscaled)
    if spec.scaling != "none":
        centre[scaled], spread[scaled] = _centre_and_spread(numbers[:, scaled], spec.scaling)
    levels: dict[int, Ints] = {
        j: np.flatnonzero(np.bincount(_codes(X[rows, j]) - GAP_CATEGORY)) + GAP_CATEGORY
        for j, names in enumerate(categories)
        if names is not None
    }
    encoder = Encoder(gaps, centre, spread, levels)
    return encoder, encoder._points(numbers, X, rows)


def stays_coded(rows: int, features: int, columns: int) -> bool:
    """Whether points of this shape are held as codes, and not as one column for each value."""
    return columns > _WIDEST_PLAIN * features and rows * columns > MOST_PLAIN_CELLS


def as_values(codes: Ints | Floats) -> Floats:
    """Category codes as a dataset holds them."""
    return np.where(codes == GAP_CATEGORY, np.nan, codes)


def _codes(column: Floats) -> Ints:
    return np.where(np.isnan(column), GAP_CATEGORY, column).astype(np.intp)


def _centre_and_spread(numbers: Floats, scaling: str) -> tuple[Floats, Floats]:
    if scaling == "robust":
        low, centre, high = np.percentile(np.sort(numbers.T, axis=1), [25, 50, 75], axis=1)
        return centre, np.where(high > low, high - low, 1)
    low, high, mean, deviation = summary = np.empty((4, numbers.shape[1]))
    _summarise(kernel_input(numbers), summary)
    centre, spread = (low, high - low) if scaling == "minmax" else (mean, deviation)
    # A constant column is found by its range: its computed deviation is rounding noise, not zero.
    return np.where(high > low, centre, low), np.where(high > low, spread, 1)


@kernel
def _scale(numbers: Floats, centre: Floats, spread: Floats) -> None:
    for i in range(len(numbers)):
        for j in range(len(centre)):
            numbers[i, j] = (numbers[i, j] - centre[j]) / spread[j]


@kernel
def _summarise(numbers: Floats, summary: Floats) -> None:
    low, high, mean, deviation = summary[0], summary[1], summary[2], summary[3]
    rows, columns = numbers.shape
    for j in range(columns):
        low[j], high[j], mean[j], deviation[j] = np.inf, -np.inf, 0, 0
    for i in range(rows):
        for j in range(columns):
            value = numbers[i, j]
            low[j], high[j], mean[j] = min(low[j], value), max(high[j], value), mean[j] + value
    for j in range(columns):
        mean[j] /= rows
    for i in range(rows):
        for j in range(columns):
            deviation[j] += (numbers[i, j] - mean[j]) ** 2
    for j in range(columns):
        deviation[j] = np.sqrt(deviation[j] / rows)
        if not 0 < deviation[j] < np.inf:  # the squares left float64's range
            deviation[j] = high[j] - low[j]
