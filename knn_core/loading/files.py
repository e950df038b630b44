"""A file and keyword options into a Dataset."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from knn_core.choices import Choices, TaskName
from knn_core.columns.read_table import Source, read_table
from knn_core.columns.table import Table
from knn_core.data.roles.guess import guess_target
from knn_core.errors import KnnError
from knn_core.loading.dataset import Dataset, build_dataset
from knn_core.loading.two_files import join_files
from knn_core.phrases import named, quoted
from knn_core.reading.options import ReadOptions
from knn_core.reading.spelling import folded


class UnsureTargetWarning(UserWarning):
    """No column is marked as the target, so the one in use is a guess."""


def load_dataset(
    source: Source,
    target: str | int | None = None,
    *,
    task: TaskName | None = None,
    name: str | None = None,
    use: Iterable[str] = (),
    ignore: Iterable[str] = (),
    kinds: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    missing: Mapping[str, Any] | Iterable[tuple[str, Any]] = (),
    cut: int | None = None,
    as_typed: Iterable[str] = (),
    subject: str | int | None = None,
    time: str | int | None = None,
    independent: bool = False,
    test_where: tuple[str | int, Any] | None = None,
    test_first: int | None = None,
    test_last: int | None = None,
    test_file: Source | None = None,
    **reading: Any,
) -> Dataset:
    r"""Read a CSV, Excel or ARFF file. Whatever is left out is worked out from the file.

    Parameters
    ----------
    source : a path, or the file's bytes.
    target : the column to predict, by name or by position from 0. Where it is left out and no column is marked as
        the target, the likeliest is used, `target_is_sure` is False, and there is an `UnsureTargetWarning`.
    task : "classification" or "regression".
    name : of the dataset; by default the file's.
    use, ignore : columns to put back in as features, and to leave out.
    kinds : "number" or "category", by column.
    missing : the values that stand for a gap, by column.
    cut : cut a target of amounts into this many classes of equal size.
    as_typed : columns in which letter case counts, and NA is a value.
    subject : the column that says whose each row is. One subject's rows are then held out together.
    time : the column that says when each row was recorded. The past then trains, and the future is scored.
    independent : do not look for subjects or drift; shuffle the rows.
    test_where : (column, value): those rows are the test rows.
    test_first, test_last : that many rows at the start or at the end are the test rows.
    test_file : a second file with the same columns, whose rows are the test rows.
    **reading : `encoding`, `separator`, `decimal`, `header_line` and `sheet`.

    Returns
    -------
    A `Dataset`. Its `findings` say what was changed, and what looks wrong.

    Examples
    --------
    >>> load_dataset(b"length,width,species\n4.7,1.4,ash\n5.1,1.9,elm\n4.5,1.5,ash\n5.8,2.2,elm\n", name="leaves")
    Dataset('leaves': 4 rows, 2 features, 2 classes of 'species')
    """
    options = ReadOptions(**reading)
    table = read_table(source, options, name=name)
    choices = Choices(
        target=_column_name(table, target),
        use=_as_tuple(use),
        ignore=_as_tuple(ignore),
        kinds=tuple(dict(kinds).items()),
        cut=cut,
        task=task,
        as_typed=_as_tuple(as_typed),
        subject=_column_name(table, subject),
        time=_column_name(table, time),
        independent=independent,
        test_where=None if test_where is None else _where(table, test_where),
        test_first=test_first,
        test_last=test_last,
    )
    for column, values in missing.items() if isinstance(missing, Mapping) else missing:
        choices = choices.with_missing(column, (*choices.missing_in(column), *_as_tuple(values)))
    data = build_dataset(table, choices) if test_file is None else _with_test_file(table, test_file, options, choices)
    if not data.target_is_sure:
        likeliest = f"The likeliest columns are {named(data.target_options)}: name one with target=."
        message = f"Predicting {quoted(data.target)} is a guess. {data.target_reason} {likeliest}"
        warnings.warn(message, UnsureTargetWarning, stacklevel=2)
    return data


def _with_test_file(table: Table, test_file: Source, options: ReadOptions, choices: Choices) -> Dataset:
    if choices != choices.with_test_rows():
        raise KnnError("Choose the test rows in one way only.")
    guess = guess_target(table, choices.not_the_target) if choices.target is None else None
    choices = replace(choices, target=guess.name) if guess else choices
    joined = join_files(table, read_table(test_file, options), choices)
    data = build_dataset(read_table(joined.content, joined.options, name=table.name), joined.choices)
    return replace(data, guess=guess or data.guess)


def _where(table: Table, pair: Any) -> tuple[str, str]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise KnnError(f"test_where takes a column and a value, such as ('Year', 2005), not {pair!r}.")
    return str(_column_name(table, pair[0])), str(pair[1])


def _column_name(table: Table, column: str | int | None) -> str | None:
    if column is None:
        return None
    if isinstance(column, str):
        alike = [name for name in table.names if folded(name) == folded(column)]
        return alike[0] if len(alike) == 1 else column
    if not -len(table.names) <= column < len(table.names):
        raise KnnError(f"There is no column at position {column}: they run from 0 to {len(table.names) - 1}.")
    return table.names[column]


def _as_tuple(values: Any) -> tuple[Any, ...]:
    return tuple(values) if isinstance(values, Iterable) and not isinstance(values, str) else (values,)
