"""A column under the user's choices: another kind, exact spelling, values that stand for gaps."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from knn_core.arrays import Floats
from knn_core.choices import Choices
from knn_core.columns.categories import UNSEEN, categories_of_numbers, codes_in, read_categories
from knn_core.columns.column import Column, Style
from knn_core.columns.numbers import Marks, parse_numbers, read_numbers
from knn_core.columns.table import Table
from knn_core.errors import KnnError
from knn_core.phrases import quoted
from knn_core.reading.spelling import ALWAYS_GAPS, DOUBTFUL_GAPS, INFINITIES


def recoded(table: Table, position: int, choices: Choices, kind: str | None) -> Column:
    column = table.columns[position]
    as_typed = column.name in choices.as_typed
    keeps_words = as_typed or column.name in choices.as_values
    if kind == "number" and column.kind == "category":
        column = _as_numbers(column, _cells(table, position), table.reading.decimal or ".")
    elif kind == "category" and column.kind == "number":
        column = _as_categories(column, table.cells_at(position), as_typed, keeps_words)
    elif keeps_words and column.kind == "category":
        style = replace(column.style, gap_words=frozenset({""}), as_typed=as_typed or column.style.as_typed)
        column = read_categories(column.name, _cells(table, position), style)
    elif kind == "category":
        column = replace(column, kind="category") if column.kind == "date" else column
    missing = choices.missing_in(column.name)
    return _with_missing(column, missing) if missing else column


def declared_numbers(style: Style) -> Floats:
    return parse_numbers(pa.array(style.missing, pa.string()), Marks(style.decimal)).values


def _cells(table: Table, position: int) -> pa.ChunkedArray:
    cells = table.cells_at(position)
    if cells is not None:
        return cells
    texts = pa.array(table.columns[position].shown(slice(None))).cast(pa.string())
    return pa.chunked_array([texts.fill_null("")] if isinstance(texts, pa.Array) else texts.fill_null("").chunks)


def _as_numbers(column: Column, cells: pa.ChunkedArray, decimal: str) -> Column:
    numbers = read_numbers(column.name, cells, Marks(decimal), insist=True)
    if numbers is None or not len(numbers.present):
        raise KnnError(f"The column {quoted(column.name)} holds no numbers. Keep it as a category.")
    return numbers


def _as_categories(column: Column, cells: pa.ChunkedArray | None, as_typed: bool, keeps_words: bool) -> Column:
    """Words that were gaps among numbers, such as None or “3+”, are categories in their own right."""
    gap_words = frozenset({""}) if keeps_words else ALWAYS_GAPS | DOUBTFUL_GAPS | INFINITIES
    has_words = any(text.casefold() not in gap_words for text in (*column.gap_texts, *column.stray_texts))
    if cells is None or not (has_words or column.style.unit or as_typed):
        return categories_of_numbers(column)
    numeric = not (column.style.unit or as_typed)
    style = Style(column.style.decimal, numeric=numeric, gap_words=gap_words, as_typed=as_typed)
    return read_categories(column.name, cells, style)


def _with_missing(column: Column, typed: tuple[str, ...]) -> Column:
    missing = tuple(dict.fromkeys(code for text in typed for code in _listed_codes(column, text)))
    declared = _values_of(column, missing)
    values = np.where(np.isin(column.values, declared), np.nan, column.values)
    strays = {text: count for text, count in column.stray_texts.items() if text not in missing}
    found = np.isin(declared, column.values) | np.array([_is_gap_already(column, code) for code in missing], bool)
    unmatched = tuple(code for code, is_found in zip(missing, found, strict=True) if not is_found)
    style = replace(column.style, missing=missing)
    return replace(column, values=values, style=style, stray_texts=strays, unmatched=unmatched).without_unused_labels()


def _values_of(column: Column, codes: tuple[str, ...]) -> Floats:
    if column.labels is None:
        return declared_numbers(replace(column.style, missing=codes))
    return codes_in(column, pa.array(codes, pa.string()), column.style.decimal)


def _is_gap_already(column: Column, code: str) -> bool:
    return code.casefold() in map(str.casefold, (*column.gap_texts, *column.stray_texts))


def _listed_codes(column: Column, text: str) -> list[str]:
    """“0, 846” is a list; “1,000” among numbers, and “Paris, Texas” where that is a category, are one value each."""
    if column.labels is None:
        value = parse_numbers(pa.array([text]), Marks(column.style.decimal, forced=True)).values[0]
        is_one_value = not np.isnan(value)
    else:
        is_one_value = _values_of(column, (text,))[0] != UNSEEN
    if is_one_value or _is_gap_already(column, text):
        return [text]
    for separator in (";", r",\s", ",") if column.labels else (";", r",?\s", ","):
        if len(parts := re.split(separator, text)) > 1:
            return [code for part in parts if part.strip() for code in _listed_codes(column, part.strip())]
    return [text]
