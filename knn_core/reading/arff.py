"""Weka's ARFF: declarations, then rows whose values are parted by commas, tabs or spaces."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knn_core.errors import KnnError
from knn_core.findings import Finding
from knn_core.limits import require_shape
from knn_core.phrases import counted, named, on_lines, quoted
from knn_core.reading.dialect import Record
from knn_core.reading.grid import Grid, gather, text_array
from knn_core.reading.options import ReadOptions

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_START = re.compile(rb"(?:\s|%[^\n]*+)*+@(?:relation|attribute)\s", re.I)
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w*)\s*(.*)", re.I)
_VALUE = re.compile(rf"{_QUOTED}|[^\s,]+")
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_WEIGHT = re.compile(r",?\s*\{\s*([-+.\deE]+)\s*\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_JAVA_DATE_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"},
    **{"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p"},
    **{"EEEE": "%A", "EEE": "%a", "Z": "%z", "XXX": "%z", "X": "%z", "z": "%Z"},
}


class _Attribute(NamedTuple):
    name: str
    values: frozenset[str] | None  # of a nominal one
    date_format: str | None  # as pandas spells it


def is_arff(text: bytes) -> bool:
    return _START.match(text) is not None


def read_arff(text: bytes, options: ReadOptions) -> Grid:
    lines = _uncommented(text)
    declarations = " ".join(line for _, line in takewhile(lambda each: each[1].lower() != "@data", lines))
    attributes = [_attribute(each) for each in re.split(r"(?i)(?<!\S)(?=@attribute\s)", declarations)[1:]]
    require_shape(text.count(b"\n"), len(attributes))
    weighted: list[int] = []
    typed, numbers, _ = gather(_rows(lines, len(attributes), weighted) if attributes else (), len(attributes) or 1)
    if not len(numbers):
        raise KnnError("The ARFF file has no rows: it needs @attribute lines, then @data and the rows.")
    cells = tuple(map(_cells, attributes, typed))
    return Grid(
        "arff",
        replace(options, separator=None, decimal=None, header_line=None, sheet=None),
        tuple(attribute.name for attribute in attributes),
        cells,
        numbers,
        notes=(*_weight_notes(weighted), *_undeclared_notes(attributes, cells)),
        decimal=".",
        nominal={at: each.values for at, each in enumerate(attributes) if each.values is not None},
    )


def _uncommented(text: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(bytes.decode, io.BytesIO(text)), 1):
        if "%" in line and (code := _BEFORE_COMMENT.match(line)):
            line = code[0]
        if line := line.strip():
            yield number, line


def _attribute(declaration: str) -> _Attribute:
    found = _ATTRIBUTE.match(declaration)
    if found is None or found[2].lower() in ("", "relational"):
        raise KnnError(
            f"The ARFF declaration {quoted(declaration.strip())} is no number, date, text or list of values. "
            "Mend it, or save the table as CSV."
        )
    name, kind, rest = _unquoted(found[1]), found[2].lower(), found[3].strip()
    if kind == "{":
        listing = rest.rpartition("}")[0]
        values = _VALUE.findall(listing) + _BETWEEN_COMMAS.findall(listing)
        return _Attribute(name, frozenset(map(_unquoted, values)), None)
    return _Attribute(name, None, _date_format(_unquoted(rest)) if kind == "date" else None)


def _date_format(java: str) -> str:
    def translated(part: re.Match[str]) -> str:
        return _JAVA_DATE_FIELDS.get(part[0], part[0].strip("'"))

    return re.sub(r"'[^']*'|([A-Za-z])\1*", translated, java) or "ISO8601"


def _rows(lines: Iterator[tuple[int, str]], width: int, weighted: list[int]) -> Iterator[Record]:
    """The values with their quotes still on. Lines with a weight other than 1 are added to `weighted`."""
    for number, line in lines:
        if line.startswith("{"):
            raise KnnError("The ARFF file is sparse. Save it in full (Weka's SparseToNonSparse), or as CSV.")
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line = line[: weight.start()]
            if not re.fullmatch(r"1(\.0*)?", weight[1]):
                weighted.append(number)
        values = _VALUE.findall(line)
        # Weka refuses an empty value, and a space in one without quotes; commas still make those clear.
        cells = values if len(values) == width else _BETWEEN_COMMAS.findall(line)
        if len(cells) != width:
            raise KnnError(
                f"Line {number:,} has {counted(len(values), 'value')}, but the ARFF file declares "
                f"{counted(width, 'attribute')}. Write ? for a missing value, and quote one that holds a comma."
            )
        yield Record(number, cells)


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1:-1])


def _cells(attribute: _Attribute, typed: pa.ChunkedArray) -> pa.ChunkedArray:
    distinct = pc.unique(typed)
    bare_gap = "" if "?" in (attribute.values or ()) else "?"  # in quotes, it is a value like any other
    texts = [bare_gap if text == "?" else _unquoted(text) for text in distinct.to_pylist()]
    if attribute.date_format:
        texts = _iso_dates(attribute, texts)
    return text_array(texts).take(pc.index_in(typed, distinct))


def _iso_dates(attribute: _Attribute, texts: list[str]) -> list[str]:
    try:
        dated = [None if text == "?" else text for text in texts]
        moments = pd.to_datetime(dated, format=attribute.date_format, utc=True).tz_localize(None)
    except (ValueError, re.error):
        raise KnnError(
            f"The dates in {quoted(attribute.name)} do not all fit the format that the ARFF file declares. "
            "Mend them, or declare the attribute as a string."
        ) from None
    return list(moments.astype(str).where(moments.notna(), "?"))


def _weight_notes(lines: list[int]) -> Iterator[Finding]:
    if lines:
        message = f"The row weights on {on_lines(lines)} are not used."
        yield Finding("row_weights", "warning", message, "Every row counts once here, so Weka's figures may differ.")


def _undeclared_notes(attributes: list[_Attribute], cells: tuple[pa.ChunkedArray, ...]) -> Iterator[Finding]:
    for (name, values, _), column in zip(attributes, cells, strict=True):
        if values is not None and (others := set(pc.unique(column).to_pylist()) - values - {"", "?"}):
            message = f"{quoted(name)} holds values that the ARFF file does not declare: {named(sorted(others))}."
            reason = "Each is kept as a value of its own. If it is a slip of typing, mend the file."
            yield Finding("undeclared_values", "warning", message, reason, (name,))
