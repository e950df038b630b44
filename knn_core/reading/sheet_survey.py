"""What each sheet of an .xlsx file holds, learnt from its XML before any sheet is laid out in memory."""

import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from xml.etree import ElementTree

from knn_core.errors import KnnError
from knn_core.limits import require_size, will_need
from knn_core.phrases import quoted

BYTES_PER_CELL = 8  # as it counts towards the limit on a file
MEMORY_PER_CELL = 100  # in the Rust reader, as a Python object and as text, all at once
SPARE_CELLS, CELLS_PER_FILLED = 1_000_000, 20
_FILLED_COLUMN = re.compile(rb' r="([A-Z]+)\d+"[^>/]*>')
_ROW = re.compile(rb' r="[A-Z]+(\d+)"')
_UNSAVED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f[^>]*?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)  # a formula's saved result may be an empty text, which has the type str


@dataclass(frozen=True)
class Survey:
    filled: Counter[str]  # cells in each column, by its letters
    last_row: int
    unsaved: tuple[tuple[str, int], ...]  # the column and row of each formula with no saved result

    def require_room(self, sheet: str) -> None:
        """A sheet is laid out as a whole rectangle, so one far-off cell could ask for gigabytes."""
        last_column = max(self.filled, key=_column_number, default="A")
        n_cells = self.last_row * _column_number(last_column)
        if n_cells > SPARE_CELLS + CELLS_PER_FILLED * self.filled.total():
            raise KnnError(
                f"The sheet {quoted(sheet)} has stray cells that reach row {self.last_row:,} and column "
                f"{last_column}. Clear what stands far from the table, or choose another sheet."
            )
        require_size(n_cells * BYTES_PER_CELL, f"Cells reach row {self.last_row:,}. Laid out in full, the sheet")
        will_need(n_cells * MEMORY_PER_CELL)


def survey_sheets(archive: zipfile.ZipFile) -> dict[str, Survey]:
    """By the name of the sheet."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): "xl/" + link.attrib["Target"].removeprefix("/").removeprefix("xl/") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: _survey(archive.read(paths[link]))
        for sheet in sheets
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and link
    }


def _survey(xml: bytes) -> Survey:
    last_value = max(xml.rfind(b"</c>"), xml.rfind(b":c>"), 0)
    last_row = _ROW.match(xml, max(xml.rfind(b' r="', 0, last_value), 0))
    filled = Counter(map(bytes.decode, _FILLED_COLUMN.findall(xml)))
    unsaved = tuple((column.decode(), int(row)) for column, row in _UNSAVED.findall(xml)) if b"</f>" in xml else ()
    # Cells need not state their places; they then stand side by side.
    return Survey(filled or Counter(A=xml.count(b"c>")), int(last_row[1]) if last_row else 0, unsaved)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
