"""Test rows that are chosen, not drawn: where a column has a value, or the first or last rows."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from knn_core.arrays import Bools
from knn_core.choices import Choices
from knn_core.columns.categories import codes_in
from knn_core.columns.column import Column
from knn_core.columns.numbers import Marks, parse_numbers
from knn_core.errors import KnnError
from knn_core.phrases import counted, named, quoted
from knn_core.reading.spelling import name_words, number_text

MOST_VALUES = 100
TRAINING_WORDS = {"train", "training"}
TEST_WORDS = ("test", "testing", "holdout", "validation", "valid", "val", "dev")
FLAGGED_SIDES = TRAINING_WORDS | {"test", "testing", "holdout", "validation"}
FLAG_WORDS = {"is", "set", "split", "row", "rows"}
NO_AND_YES = (("0", "1"), ("false", "true"), ("no", "yes"), ("f", "t"), ("n", "y"))


def label_of_test_rows(column: Column) -> str | None:
    """The value that marks test rows, in a column that says which rows train and which test."""
    if flagged := _flag_of_test_rows(column):
        return flagged
    if column.kind != "category" or not column.has_at_most(3):
        return None
    label_of = {" ".join(name_words(label)).removesuffix(" set"): label for label in column.labels or ()}
    tests = [label_of[word] for word in TEST_WORDS if word in label_of]
    trains = TRAINING_WORDS.intersection(label_of)
    return tests[0] if tests and trains and len(trains) + len(tests) == len(label_of) else None


def _flag_of_test_rows(column: Column) -> str | None:
    """In a yes-or-no column such as is_test. A bare "test" is as often a medical one, and "training" a course."""
    words = set(name_words(column.name))
    sides = words - FLAG_WORDS
    if len(sides) != 1 or not sides <= FLAGGED_SIDES or (sides == words != {"holdout"}) or not column.has_at_most(2):
        return None
    value_of = {value.casefold(): value for value in values_of(column)}
    pairs = (pair for pair in NO_AND_YES if set(pair) == set(value_of))
    return next((value_of[no if sides <= TRAINING_WORDS else yes] for no, yes in pairs), None)


def describe_test_rows(choices: Choices) -> str:
    """Such as "the first 1,000 rows"; empty where the test rows are drawn."""
    if choices.test_where:
        return f"the rows where {quoted(choices.test_where[0])} is {quoted(choices.test_where[1])}"
    count = choices.test_first or choices.test_last
    return f"the {'first' if choices.test_first else 'last'} {counted(count, 'row')}" if count else ""


def chosen_test_rows(columns: dict[str, Column], choices: Choices, n_rows: int) -> Bools | None:
    """(rows,) which of the labelled rows are the test; None where none are chosen."""
    if choices.test_where:
        tested = _rows_with(columns[choices.test_where[0]], choices.test_where[1])
    elif choices.test_first:
        tested = np.arange(n_rows) < choices.test_first
    elif choices.test_last:
        tested = np.arange(n_rows) >= n_rows - choices.test_last
    else:
        return None
    if np.count_nonzero(~tested) < 2:
        raise KnnError(f"Testing on {describe_test_rows(choices)} leaves too few to train on. Choose fewer test rows.")
    return tested


def markers(columns: Iterable[Column], target: str) -> tuple[str, ...]:
    """The columns with a few values, one of which could mark the test rows; likeliest first."""
    few = [c for c in columns if c.name != target and c.has_at_most(MOST_VALUES) and not c.has_at_most(1)]
    return tuple(column.name for column in sorted(few, key=lambda column: label_of_test_rows(column) is None))


def likely_test_value(column: Column) -> str:
    """The value that says test, or else the last, such as the latest year."""
    return label_of_test_rows(column) or values_of(column)[-1]


def values_of(column: Column) -> tuple[str, ...]:
    """A column's distinct values as text, in order."""
    return column.labels or tuple(map(number_text, np.unique(column.present)))


def _rows_with(column: Column, text: str) -> Bools:
    texts = pa.array([text], pa.string())
    value = parse_numbers(texts, Marks(".")).values if column.labels is None else codes_in(column, texts, ".")
    tested: Bools = column.values == value[0]
    if not tested.any():
        raise KnnError(
            f"No row with a target has {quoted(text)} in {quoted(column.name)}, so none could be tested. "
            f"Its values are {named(values_of(column))}."
        )
    return tested
