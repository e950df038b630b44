"""Which column of a file of new rows is which column of the dataset."""

from collections.abc import Callable

from knn_core.columns.read_table import filled_positions
from knn_core.data.dataset import Dataset
from knn_core.errors import KnnError
from knn_core.findings import Finding
from knn_core.phrases import counted, named
from knn_core.reading.grid import Grid, unique_names
from knn_core.reading.spelling import folded

# Strictest first, so that a dataset with both "a" and "A" keeps them apart.
LIKENESSES: tuple[Callable[[str], str], ...] = (
    str,
    folded,
    lambda name: "".join(folded(name).replace("_", " ").replace("-", " ").split()),
)


def match_columns(data: Dataset, grid: Grid) -> tuple[dict[str, int], list[Finding]]:
    """The position in the grid of every feature, and of the target if it is there."""
    if grid.headings is None:
        return _by_position(data, grid)
    positions = filled_positions(grid)
    free = dict(zip(unique_names([grid.headings[at] for at in positions]), positions, strict=True))
    places = {}
    for likeness in LIKENESSES:
        offered = {likeness(name): name for name in reversed(free)}
        for name in data.columns:
            if name not in places and likeness(name) in offered:
                places[name] = free.pop(offered.pop(likeness(name)))
    absent = [name for name in data.features if name not in places]
    if len(absent) == len(data.features) and not data.table.has_header:
        return _by_position(data, grid)
    if absent:
        unmatched = f" Its other columns are {named(free)}." if free else ""
        raise KnnError(
            f"The new rows lack {counted(len(absent), 'column')} that the model needs: {named(absent, 20)}."
            f"{unmatched} Add or rename them, or leave them out of the dataset's features."
        )
    message = f"Not used for predicting: {named(free)}."
    reason = "The dataset has no such column. It is carried along into the download."
    return places, [Finding("extra_columns", "note", message, reason, tuple(free))] if free else []


def _by_position(data: Dataset, grid: Grid) -> tuple[dict[str, int], list[Finding]]:
    unlabelled = [name for name in data.columns if name != data.target]
    in_use = [name for name in data.columns if name == data.target or name in data.features]
    layouts = {
        "all columns of the dataset": list(data.columns),
        "the dataset's columns without the target": unlabelled,
        "the features in use": list(data.features),
        "the features in use and the target": in_use,
    }
    filled = filled_positions(grid)
    # An empty column may be a gap in a short file, or come from a spare separator.
    for positions in (range(len(grid.cells)), range(filled[-1] + 1 if filled else 0), filled):
        for description, names in layouts.items():
            if len(names) == len(positions):
                message = f"Columns were matched by position, as {description}."
                note = Finding("by_position", "note", message, "There are no names to match them by.")
                return dict(zip(names, positions, strict=True)), [note]
    raise KnnError(
        f"The new rows have {counted(len(filled), 'column')} and no names to match. Give {len(unlabelled)} "
        f"in this order, or add a header: {named(unlabelled, 20)}."
    )
