"""A decision map packed for the browser: every k at once, with the words that go with each."""

import hashlib
import json
import struct
import zlib
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.maps.cells import CLASS_BITS, SHADE_SHIFT, SHADES, TIED
from knn_core.maps.decision_map import DecisionMap, nearness
from knn_core.maps.frame import Frame
from knn_core.maps.paint import Painter
from knn_core.maps.runs import run_lengths
from knn_ui.charts.palette import class_styles

MOST_TRAINING_MARKERS, MOST_TEST_MARKERS = 1500, 600
_NAMED_ON_THE_MAP = 8  # with more classes than this, colour and shape alone are hard to tell apart


@dataclass(frozen=True, eq=False)
class Picture:
    blob: bytes = field(repr=False)
    id: str
    painter: Painter | None = None
    ks: tuple[int, ...] = ()
    train_rows: Ints = field(default_factory=lambda: np.arange(0))  # those that are drawn
    test_rows: Ints = field(default_factory=lambda: np.arange(0))


def picture_of(chart: DecisionMap, test_rows: int) -> Picture:
    """`test_rows` is how many there are in all; the chart may have counted a sample."""
    data, frame = chart.model.data, chart.view.frame
    train, test = chart.model.rows[:MOST_TRAINING_MARKERS], chart.test_rows[:MOST_TEST_MARKERS]
    spots = frame.to_unit(chart.view.place_rows(train))
    starts, lengths, values = run_lengths(chart.cells)
    disagreeing = [chart.disagreeing_at(k) for k in chart.ks]
    winners = [np.bincount(each & CLASS_BITS, minlength=len(data.classes)) for each in np.split(values, starts[1:-1])]
    header = _header(frame, data.classes, spots, data.y[train]) | {
        "size": len(chart.cells),
        "ks": chart.ks.tolist(),
        "starts": starts.tolist(),
        "cell": {"classBits": CLASS_BITS, "shadeShift": SHADE_SHIFT, "shades": SHADES, "tied": TIED},
        "nearness": (nearness(spots) * 100).round().astype(int).tolist(),
        "trainRows": [train.tolist(), data.lines[train].tolist()],
        "test": _listed(frame.to_unit(chart.test_positions[: len(test)])),
        "testRows": [test.tolist(), data.lines[test].tolist()],
        "rings": [np.flatnonzero(each[: len(test)]).tolist() for each in disagreeing],
        "trust": [_trust(each, test_rows) for each in disagreeing],
        "hidden": [_hidden([data.classes[code] for code in np.flatnonzero(each == 0)]) for each in winners],
        "names": _name_spots(spots, data.y[train]) if len(data.classes) > _NAMED_ON_THE_MAP else [],
    }
    blob = _pack(header, lengths.tobytes() + values.tobytes())
    return Picture(blob, _digest(blob), chart.painter, tuple(chart.ks.tolist()), train, test)


def markers_only(frame: Frame, classes: tuple[str, ...], positions: Floats, labels: Ints) -> Picture:
    """For a sketch that has too little in it to be a model."""
    blob = _pack(_header(frame, classes, frame.to_unit(positions), labels), b"")
    return Picture(blob, _digest(blob))


def _header(frame: Frame, classes: tuple[str, ...], spots: Floats, labels: Ints) -> dict[str, Any]:
    axes = [asdict(frame.x), asdict(frame.y)]
    empty: dict[str, Any] = {name: [] for name in ("ks", "test", "names")}
    return empty | {
        "axes": axes,
        "classes": class_styles(classes),
        "train": _listed(spots),
        "labels": labels.tolist(),
    }


def _listed(spots: Floats) -> list[list[float]]:
    return list(spots.round(5).tolist())


def _trust(disagreeing: np.ndarray, test_rows: int) -> str:
    counted = len(disagreeing)
    if not counted:
        return ""
    sampled = " (a sample)" if counted < test_rows else ""
    return f"This picture agrees with the model on {counted - disagreeing.sum():,} of {counted:,} test rows{sampled}."


def _hidden(names: list[str]) -> str:
    if not names:
        return ""
    more = f" and {len(names) - 6} more" if len(names) > 6 else ""
    return f"Wins no region here: {', '.join(names[:6])}{more}."


def _name_spots(spots: Floats, labels: Ints) -> list[list[float]]:
    """For each class, its row that lies nearest its median."""
    named = []
    for code in np.unique(labels):
        own = spots[labels == code]
        named.append([*own[np.abs(own - np.median(own, axis=0)).sum(axis=1).argmin()].tolist(), int(code)])
    return named


def _pack(header: dict[str, Any], runs: bytes) -> bytes:
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (len(text) % 2)  # the runs are read as 16-bit numbers, so they start at an even byte
    return zlib.compress(struct.pack("<I", len(text)) + text + runs, 1)


def _digest(blob: bytes) -> str:
    return hashlib.sha256(blob).hexdigest()[:20]
