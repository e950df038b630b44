"""A decision map packed for the browser: every k at once. No test row's target is in it."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from knn_core.arrays import Floats, Ints, Targets
from knn_core.maps.circle import circle_of
from knn_core.maps.decision_map import EVERY_K_TO, DecisionMap, nearness
from knn_core.maps.frame import Frame
from knn_core.maps.paint import Painter
from knn_core.maps.probes import probes_of
from knn_ui.viewer.inks import Ink
from knn_ui.viewer.packing import in_16_bits, pack
from knn_ui.wording import map_words
from knn_ui.wording.text import short_names

_LONGEST_BAND = 18
_FAIR_ASPECTS = 0.5, 2.2  # beyond these a map of the true shape is too narrow to read


@dataclass(frozen=True, eq=False)
class Picture:
    blob: bytes = field(repr=False)
    id: str
    ks: tuple[int, ...] = ()
    train_rows: Ints = field(default_factory=lambda: np.arange(0))  # those that are drawn
    test_rows: Ints = field(default_factory=lambda: np.arange(0))


@dataclass(frozen=True, eq=False, kw_only=True)
class MapPicture(Picture):
    painter: Painter


def picture_of(chart: DecisionMap, ink: Ink, guides: Sequence[dict[str, Any]], trust: Sequence[str]) -> MapPicture:
    """`trust` has a sentence for each k, or none where the picture is the whole model."""
    painter, data, frame = chart.painter, chart.model.data, chart.view.frame
    train, test = chart.view.drawn, chart.test_rows
    spots = frame.to_unit(chart.view.place_rows(train))
    has_rings = trust and not chart.view.is_curve
    content: dict[str, Any] = {
        **_bare(frame, ink, spots, data.y[train]),
        **ink.layers(chart),
        "ks": chart.ks,
        "pixelWidths": np.where(chart.ks > EVERY_K_TO, chart.coarse, 1),
        "isSmooth": not painter.has_k,
        "nearness": (nearness(spots) * 100).round().astype(int),
        "test": {"spots": _short(frame.to_unit(chart.test_positions)), "rows": test, "lines": data.lines[test]},
        "rings": [np.flatnonzero(chart.disagreeing_at(k)) for k in chart.ks] if has_rings else [],
        "trust": trust,
        "guides": guides,
        "names": ink.name_spots(spots, data.y[train]),
        "rule": map_words.rule(painter.model),
    }
    content["train"] |= {"rows": train, "lines": data.lines[train]}
    blob = pack(content | _probes(chart, ink) | _shape(painter))
    return MapPicture(blob, _digest(blob), tuple(chart.ks.tolist()), train, test, painter=painter)


def markers_only(frame: Frame, ink: Ink, positions: Floats, targets: Targets) -> Picture:
    """For a sketch that has too little in it to be a model."""
    blob = pack(_bare(frame, ink, frame.to_unit(positions), targets))
    return Picture(blob, _digest(blob))


def _bare(frame: Frame, ink: Ink, spots: Floats, targets: Targets) -> dict[str, Any]:
    empty: dict[str, Any] = {name: [] for name in ("ks", "names", "guides", "probes")}
    rows = {"train": {"spots": _short(spots), "targets": targets.tolist()}, "test": {"spots": []}}
    axes = [asdict(axis) | {"bands": short_names(axis.bands, _LONGEST_BAND)} for axis in (frame.x, frame.y)]
    return empty | rows | ink.key() | {"axes": axes}


def _probes(chart: DecisionMap, ink: Ink) -> dict[str, Any]:
    view, found = chart.view, probes_of(chart.painter, chart.ks, len(chart.cells))
    is_voter = np.zeros(len(view.model.rows), bool)
    for each in found:
        is_voter[each.neighbors] = True
    voters, numbers = view.model.rows[is_voter], (is_voter.cumsum() - 1).astype(np.uint16)
    across, up = _short(view.frame.relative(view.place_rows(voters))).T
    probes = [
        {
            "spots": in_16_bits(view.frame.relative(each.positions), 0, 1),
            "depth": each.neighbors.shape[1],
            "neighbours": numbers[each.neighbors],
            **ink.answers(each.cells.T),
        }
        for each in found
    ]
    return {"probes": probes, "voters": {"across": across, "up": up, "targets": view.model.data.y[voters].tolist()}}


def _shape(painter: Painter) -> dict[str, Any]:
    if (circle := circle_of(painter)) is None:
        return {}
    is_fair = circle.aspect is not None and _FAIR_ASPECTS[0] <= circle.aspect <= _FAIR_ASPECTS[1]
    return {"ball": circle.outline, "aspect": circle.aspect if is_fair else None}


def _short(spots: Floats) -> Floats:
    return spots.round(5)


def _digest(blob: bytes) -> str:
    return hashlib.sha256(blob).hexdigest()[:20]
