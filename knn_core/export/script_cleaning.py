"""What pandas must be told so that it reads a file's cells as the app did."""

import inspect
import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knn_core.columns.categories import codes_in
from knn_core.columns.column import Column
from knn_core.columns.recoding import declared_numbers, recoded
from knn_core.data import Dataset
from knn_core.export.literals import call, literal


def to_number(cell: Any, decimal: str) -> Any:
    """Read a number past its thousands marks, currency sign or unit."""
    if not isinstance(cell, str):
        return cell
    digits = re.findall(r"[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?", cell)[0]
    value = float(re.sub(rf"[^-+\deE{decimal}]", "", digits).replace(",", "."))
    return -value if re.search(r"^\D*[-−(]|-$", cell) else value


@dataclass
class Cleaning:
    gap_texts: dict[str, set[str]] = field(default_factory=dict)  # for each column in use
    values: set[str] = field(default_factory=set)  # texts that are meant, whatever pandas thinks of them
    as_text: list[str] = field(default_factory=list)  # number columns that pandas must not parse itself
    steps: list[str] = field(default_factory=list)

    @property
    def helpers(self) -> list[str]:
        source = inspect.getsource(to_number).replace("cell: Any, decimal: str) -> Any", "cell, decimal)")
        return [source + "\n"] if self.as_text else []


def plan_cleaning(data: Dataset) -> Cleaning:
    cleaning, kinds, used = Cleaning(), dict(data.choices.kinds), {*data.features, data.target}
    for position, name in enumerate(data.columns):
        cells = data.table.cells_at(position)
        if name not in used or cells is None:
            continue
        column = (data.labelling.uncut or data.labelling.column) if name == data.target else data.schema[name]
        if column.labels is not None:
            _clean_text(cleaning, column, cells)
        elif column.kind == "date":
            _clean_dates(cleaning, column)
        else:
            undeclared = recoded(data.table, position, replace(data.choices, missing=()), kinds.get(name))
            _clean_numbers(cleaning, undeclared, cells, data.table.reading.decimal or ".")
            if column.style.missing:
                cleaning.steps.append(masking(column, as_text=False))
    return cleaning


def masking(column: Column, *, as_text: bool) -> str:
    """The line that turns a column's declared codes into gaps."""
    numbers = declared_numbers(column.style)
    codes = list(column.style.missing) if as_text else numbers[~np.isnan(numbers)].tolist()
    cell = _reference(column)
    return f"{cell} = {cell}.mask({cell}.isin({literal(codes)}))"


def _reference(column: Column) -> str:
    return f"df[{literal(column.name)}]"


def _with_unpadded(texts: set[str]) -> set[str]:
    """pandas may be told to skip the spaces after a separator, and then sees these."""
    return texts | {text.lstrip(" ") for text in texts}


def _clean_text(cleaning: Cleaning, column: Column, cells: pa.ChunkedArray) -> None:
    texts = pc.unique(cells)
    codes = codes_in(column, texts, column.style.decimal)
    labels = {t: (column.labels or ())[int(c)] for t, c in zip(texts.to_pylist(), codes, strict=True) if c >= 0}
    cleaning.gap_texts[column.name] = _with_unpadded(set(texts.to_pylist()) - labels.keys())
    cleaning.values |= _with_unpadded(set(labels))
    source = _reference(column)
    if any(text != text.strip() for text in labels):
        source += ".str.strip()"
    if respelled := {text.strip(): label for text, label in labels.items() if text.strip() != label}:
        source = call(f"{source}.replace", literal(respelled))
    if source != _reference(column):
        cleaning.steps.append(f"{_reference(column)} = {source}")


def _clean_dates(cleaning: Cleaning, column: Column) -> None:
    day_first = "True" if column.style.day_first else None
    parsing = call(
        "pd.to_datetime",
        _reference(column),
        format='"mixed"',
        dayfirst=day_first,
        errors='"coerce"',
        utc="True",
    )
    days = '(moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)'
    cleaning.steps += [f"moments = {parsing}", f"{_reference(column)} = {days}"]


def _clean_numbers(cleaning: Cleaning, column: Column, cells: pa.ChunkedArray, file_decimal: str) -> None:
    gaps = np.isnan(column.values)
    cleaning.gap_texts[column.name] = _with_unpadded(set(pc.unique(cells.filter(pa.array(gaps))).to_pylist()))
    cells = cells.filter(pa.array(~gaps))
    plain = rf"^ *[-+]?\d*[{file_decimal}]?\d*([eE][-+]?\d+)? *$"
    if column.style.decimal == file_decimal and pc.all(pc.match_substring_regex(cells, plain)).as_py():
        return
    decimal = column.style.decimal
    numbers = dict(zip(cells.to_pylist(), column.values[~gaps].tolist(), strict=True))
    exceptions = {text: value for text, value in numbers.items() if not _reads_as(text, decimal, value)}
    source = call(f"{_reference(column)}.replace", literal(exceptions)) if exceptions else _reference(column)
    cleaning.as_text.append(column.name)
    cleaning.steps.append(f"{_reference(column)} = {source}.map(to_number, decimal={literal(decimal)})")


def _reads_as(text: str, decimal: str, value: float) -> bool:
    try:
        return bool(to_number(text, decimal) == value)
    except (ValueError, IndexError):
        return False
