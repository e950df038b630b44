"""Test scores and test labels stay hidden until the visitor asks for them."""

import streamlit as st

from knn_ui.parts.controls import setter
from knn_ui.session.lab import Lab
from knn_ui.session.replay import drawn_once


def reveal_button(lab: Lab, label: str = "Reveal the test rows", *, primary: bool = False) -> None:
    _button(lab.settings.reveal, label, primary)


@drawn_once
def _button(is_revealed: bool, label: str, primary: bool) -> None:
    if is_revealed:
        st.button("Hide the test rows", icon=":material/visibility_off:", on_click=setter(reveal=False))
    else:
        why = "Settle on k and the model first. Once you choose by the test score, it stops being a fair test."
        look = "primary" if primary else "secondary"
        st.button(label, icon=":material/visibility:", help=why, on_click=setter(reveal=True), type=look)  # type: ignore[arg-type]
