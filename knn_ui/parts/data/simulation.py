"""The controls of simulated data. Its shape is chosen in the Dataset menu."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from knn_core.data.shapes import SHAPES
from knn_core.loading.simulation import Simulation
from knn_ui.parts import blocks
from knn_ui.session import loading, state
from knn_ui.session.lab import Lab
from knn_ui.session.sources import Source

_ROWS = (20, 50, 100, 200, 400, 1000, 2000, 5000, 20_000)
_FEATURES = (1, 2, 3, 5, 10, 20, 50, 100)
_NOISE = (0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3)  # times the shape's own
_BALANCE = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


def simulation_controls() -> None:
    """Nothing, for other data."""
    if (drawn := state.visit().source.simulation) is None:
        return
    shape, again = SHAPES[drawn.shape], replace(drawn, seed=(drawn.seed + 1) % 2**32)
    about = "New rows from the same truth."
    look: dict[str, Any] = {"icon": ":material/casino:", "help": about, "width": "stretch"}
    st.button("Draw again", on_click=loading.resimulate, args=(again,), **look)
    if not (panel := st.expander("Simulation settings", key="simulation_settings", on_change="rerun")).open:
        return
    with panel:
        blocks.note(shape.description)
        _slider(drawn, "rows", "Rows", drawn.rows, _ROWS, "{:,}")
        spreads = [round(shape.noise * times, 3) for times in _NOISE]
        _slider(drawn, "noise", "Overlap" if shape.has_classes else "Noise", drawn.spread, spreads, "{:g}")
        if shape.has_classes:
            _slider(drawn, "balance", "Share of class B", drawn.balance, _BALANCE, "{:.0%}")
        counts = [count for count in _FEATURES if count >= shape.fewest_features]
        _slider(drawn, "features", "Features (the extra ones are noise)", drawn.n_features, counts, "{:,}")


def offer_a_truth(lab: Lab, label: str, *, primary: bool = False) -> None:
    """One click to simulated data for the same task."""
    shape = "mixture" if lab.task.votes else "wave"

    def switch() -> None:
        state.visit().wanted = Source(shape)

    st.button(label, icon=":material/science:", on_click=switch, type="primary" if primary else "secondary")


def _slider(drawn: Simulation, field: str, label: str, value: float, offered: Sequence[float], style: str) -> None:
    def change(new: Any) -> None:
        loading.resimulate(replace(drawn, **{field: new}))

    bound = state.bind(f"simulation {drawn.shape} {field}", value, change)
    st.select_slider(label, sorted({*offered, value}), format_func=style.format, **bound)
