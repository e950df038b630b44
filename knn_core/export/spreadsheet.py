"""CSV downloads that a spreadsheet opens without running anything."""

import codecs
import io
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from knn_core.data.frames import text_cells
from knn_core.errors import KnnError
from knn_core.loading import NewRows
from knn_core.reading.grid import unique_names
from knn_core.reading.spelling import tidy

_FORMULA = r"^[\t\r]|^[\s\p{Z}\x00]*[-=+@＝＋－＠]"
_SIGNED_NUMBER = r"^ *[-+][$€£]?[.,]?\d[\d., ]*([eE][-+]?\d+)? ?[%€]? *$"


def to_csv(frame: pd.DataFrame) -> bytes:
    """The `frame` without its index, as UTF-8 with the mark that Excel needs."""
    headings = _defused(pa.chunked_array([[str(name) for name in frame.columns]], pa.string()))
    columns = [_column(frame.iloc[:, at]) for at in range(frame.shape[1])]
    buffer = io.BytesIO()
    buffer.write(codecs.BOM_UTF8)
    pyarrow.csv.write_csv(pa.table(columns, names=headings.to_pylist()), buffer)
    return buffer.getvalue()


def spelled(texts: Sequence[str]) -> tuple[str, ...]:
    """Names or labels as `to_csv` writes them, and still all different."""
    cells = pa.chunked_array([[tidy(text).replace("\0", "␀") for text in texts]], pa.string())
    return unique_names(_defused(cells).to_pylist())


def predictions_csv(new_rows: NewRows, added: pd.DataFrame) -> bytes:
    """The table of `new_rows` as typed, then each row's line and `added`. A name that is taken gets a number."""
    own = new_rows.table
    if len(added) != len(own):
        raise KnnError(f"There are {len(own):,} rows but {len(added):,} predictions.")
    parts = own, pd.DataFrame({"line": new_rows.lines}), added
    joined = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return to_csv(joined.set_axis(list(unique_names([str(name) for name in joined.columns])), axis=1))


def _column(series: pd.Series) -> pa.Array | pa.ChunkedArray:
    if pd.api.types.is_any_real_numeric_dtype(series.dtype):
        return pa.array(series, from_pandas=True)
    return _defused(text_cells(series))


def _defused(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """A leading apostrophe makes a spreadsheet take the cell as text."""
    if _are_numbers(cells.slice(0, 50)) and _are_numbers(cells):
        return cells  # parsing numbers is several times faster than matching them
    risky = pc.and_not(pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)


def _are_numbers(cells: pa.ChunkedArray) -> bool:
    try:
        return bool(pc.all(pc.is_finite(cells.cast(pa.float64()))).as_py())
    except pa.ArrowInvalid:
        return False
