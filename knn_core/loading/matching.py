"""Which column of a file of new rows is which column of the dataset."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from knn_core.columns.read_table import filled_positions
from knn_core.errors import KnnError
from knn_core.findings import Finding
from knn_core.loading.dataset import Dataset
from knn_core.phrases import counted, named, quoted
from knn_core.reading.grid import Grid, unique_names
from knn_core.reading.spelling import folded

Pairs = Mapping[str, int | None]  # a column of the dataset -> a position in the file, from 0
Misfit = Callable[[str, int], float]  # the share of cells at a position that are unlike the dataset's column

# Strictest first, so that a dataset with both "a" and "A" keeps them apart.
LIKENESSES: tuple[Callable[[str], str], ...] = (
    str,
    folded,
    lambda name: "".join(folded(name).replace("_", " ").replace("-", " ").split()),
)
_EXAMPLES = 3
_MOST_JUDGED = 40  # columns whose values choose among the ways to pair by position


@dataclass(frozen=True, eq=False)
class Pairing:
    """Where in the file the dataset's columns stand. A column that was not found has no place."""

    data: Dataset
    names: tuple[str, ...]  # of the file's columns
    examples: tuple[tuple[str, ...], ...]  # the first cells of each
    places: Mapping[str, int]
    by_name: bool
    findings: tuple[Finding, ...]

    @property
    def wanted(self) -> tuple[str, ...]:
        return *self.data.features, self.data.target

    def require_whole(self) -> None:
        if not (absent := [name for name in self.data.features if name not in self.places]):
            return
        if not self.places:
            raise KnnError(
                f"The new rows have {counted(len(self.names), 'column')} and no names to match. Give {len(absent)} "
                f"in this order, or add a header: {named(absent, 20)}."
            )
        free = [name for at, name in enumerate(self.names) if at not in self.places.values()]
        raise KnnError(
            f"The new rows lack {counted(len(absent), 'column')} that the model needs: {named(absent, 20)}."
            f"{f' Its other columns are {named(free)}.' if free else ''} "
            "Pair, add or rename them, or leave them out of the dataset's features."
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for each feature and the target, with the file's column that stands for it."""
        found = [self.names[self.places[name]] if name in self.places else None for name in self.wanted]
        return pd.DataFrame({"dataset": self.wanted, "file": found})


def match_columns(data: Dataset, grid: Grid, pairs: Pairs, misfit: Misfit) -> Pairing:
    """By name where the names are the dataset's, else by position; `pairs` overrule both."""
    names, places = unique_names(grid.headings or [""] * len(grid.cells)), _by_name(data, grid)
    is_named = grid.headings is not None and (data.table.has_header or not places.keys().isdisjoint(data.features))
    places = places if is_named else _by_position(data, grid, misfit)
    for name, position in pairs.items():
        if name not in data.columns or not 0 <= (position or 0) < len(names):
            raise KnnError(f"{quoted(name)} cannot be paired with position {position}. Check both, counting from 0.")
    places = {name: at for name, at in places.items() if name not in pairs and at not in pairs.values()}
    places |= {name: at for name, at in pairs.items() if at is not None}
    free = [names[at] for at in filled_positions(grid) if at not in places.values()]
    findings = []
    if not is_named and places and not pairs:
        reason = "There are no names to match them by, so check the pairs."
        findings.append(Finding("by_position", "note", "Columns were paired by position.", reason))
    if free:
        message, reason = f"Not used for predicting: {named(free)}.", "It is carried along into the download."
        findings.append(Finding("extra_columns", "note", message, reason, tuple(free)))
    examples = tuple(tuple(filter(str.strip, cells.slice(0, 20).to_pylist()))[:_EXAMPLES] for cells in grid.cells)
    return Pairing(data, names, examples, places, is_named and not pairs, tuple(findings))


def _by_name(data: Dataset, grid: Grid) -> dict[str, int]:
    if grid.headings is None:
        return {}
    positions = filled_positions(grid)
    free = dict(zip(unique_names([grid.headings[at] for at in positions]), positions, strict=True))
    places = {}
    for likeness in LIKENESSES:
        offered = {likeness(name): name for name in reversed(free)}
        for name in data.columns:
            if name not in places and likeness(name) in offered:
                places[name] = free.pop(offered.pop(likeness(name)))
    return places


def _by_position(data: Dataset, grid: Grid, misfit: Misfit) -> dict[str, int]:
    """The first way that the values fit best."""
    ways = list({tuple(way.items()): way for way in _ways_to_pair(data, grid)}.values())
    judged = {*data.features[:_MOST_JUDGED], data.target} if len(ways) > 1 else set()
    return min(ways, key=lambda way: sum(misfit(name, way[name]) > 0.5 for name in judged & way.keys()), default={})


def _ways_to_pair(data: Dataset, grid: Grid) -> Iterator[dict[str, int]]:
    unlabelled = [name for name in data.columns if name != data.target]
    in_use = [name for name in data.columns if name == data.target or name in data.features]
    filled = filled_positions(grid)
    for ids_in_front in (0, 1):
        # An empty column may be a gap in a short file, or come from a spare separator.
        for positions in (range(len(grid.cells)), range(filled[-1] + 1 if filled else 0), filled):
            for names in (data.columns, unlabelled, data.features, in_use):
                if len(names) == len(positions) - ids_in_front:
                    yield dict(zip(names, positions[ids_in_front:], strict=True))
