"""Which separator a text uses, and its rows under that separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from knn_core.reading.options import SPACES
from knn_core.reading.spelling import is_number

CANDIDATES = ("\t", ";", "|", ",", SPACES)  # the earlier wins a tie: prose holds the later ones by chance
SAMPLED_CELLS = 1500
_LEFTOVER = re.compile(r'[,;|\t"]|^[-+.\d]+ +[-+.\d]')

csv.field_size_limit(2**31 - 1)  # the limit on the file bounds its cells


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))


@dataclass(frozen=True)
class Dialect:
    separator: str


def records(text: bytes | memoryview, dialect: Dialect, first_line: int = 1) -> Iterator[Record]:
    """Every row with the line on which it starts, whatever its length."""
    lines: Iterator[str] = map(bytes.decode, io.BytesIO(text))
    if dialect.separator == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(
        lines,
        delimiter=dialect.separator,
        skipinitialspace=True,
    )
    line = first_line
    for cells in reader:
        yield Record(line, cells)
        line = first_line + reader.line_num


def sniff(head: bytes) -> Dialect:
    """The separator that gives rows of one length, with no other separator left inside their cells."""
    fits = {candidate: _fit(head, candidate) for candidate in CANDIDATES}
    return Dialect(max(fits, key=fits.__getitem__) if any(fits.values()) else ",")


def usual_width(rows: list[Record]) -> int:
    """The commonest row length, weighted so that a few long rows outvote many title lines."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width] * min(width, 3), width), default=0)


def _fit(head: bytes, separator: str) -> float:
    if separator != SPACES and separator.encode() not in head:
        return 0.0
    rows = [row for row in islice(records(head, Dialect(separator)), 300) if row.filled]
    width = usual_width(rows)
    if width < 2:
        return 0.0
    regular = [row for row in rows if len(row.cells) == width]
    cells = list(islice((cell for row in regular[::-1] for cell in row.cells), SAMPLED_CELLS))
    # A cell can hold the separator itself only inside quotes, where it is no leftover.
    clean = sum(not _LEFTOVER.search(cell) or is_number(cell) or separator in cell for cell in cells)
    return len(regular) / len(rows) * (0.2 + clean / len(cells))
