"""Weka's ARFF: declarations, then comma-separated rows. Read here so that rows keep their lines."""

import re
from dataclasses import replace

from knn_core.errors import KnnError
from knn_core.reading.delimited import read_body
from knn_core.reading.dialect import Dialect
from knn_core.reading.grid import Grid
from knn_core.reading.options import ReadOptions
from knn_core.reading.raw_bytes import RawText

_START = re.compile(rb"(?:\s|%[^\n]*+)*+@(?:relation|attribute)\s", re.I)
_DATA = re.compile(rb"^[ \t]*@data\b[^\n]*\n(?:\s*\n|[ \t]*%[^\n]*\n)*+", re.I | re.M)
_ATTRIBUTE = re.compile(r"""^[ \t]*@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(\S*)""", re.I | re.M)
_COMMENT = re.compile(rb"^[ \t]*%[^\n]*", re.M)
_OPENING_QUOTE = re.compile(rb"""(?:^|,)[ \t]*(['"])""", re.M)


def is_arff(text: RawText) -> bool:
    return _START.match(text.view) is not None


def read_arff(text: bytes, options: ReadOptions) -> Grid:
    marker = _DATA.search(text)
    attributes = _ATTRIBUTE.findall(text[: marker.start()].decode()) if marker else []
    if marker is None or not attributes or marker.end() == len(text):
        raise KnnError("The ARFF file has no rows: it needs @attribute lines, then @data and the rows.")
    if text[marker.end() : marker.end() + 80].lstrip().startswith(b"{"):
        raise KnnError("The ARFF file is sparse. Save it in full (Weka's SparseToNonSparse), or as CSV.")
    opening = _OPENING_QUOTE.search(text, marker.end())
    dialect = Dialect(",", opening[1].decode() if opening else "'", "\\")
    first_line = text.count(b"\n", 0, marker.end()) + 1
    uncommented = RawText(memoryview(_COMMENT.sub(b"", text)))
    cells, lines, lengths = read_body(uncommented, dialect, first_line, len(attributes))
    names = tuple(name[1:-1].replace("\\'", "'") if name[0] in "'\"" else name for name, _ in attributes)
    nominal = frozenset(position for position, (_, kind) in enumerate(attributes) if kind.startswith("{"))
    reading = replace(options, separator=None, decimal=None, header_line=None, sheet=None)
    return Grid(
        "arff",
        reading,
        names,
        cells,
        lines,
        lengths,
        dialect=dialect,
        decimal=".",
        rows_above=first_line - 1,
        nominal=nominal,
    )
