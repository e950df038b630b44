"""Why this prediction: the neighbours, the vote, and what the distance is made of."""

import streamlit as st

from knn_core import explain_values
from knn_core.maps.explain import Explanation
from knn_ui import sentences
from knn_ui.charts import bars
from knn_ui.parts import blocks
from knn_ui.parts.row_form import row_form


def inspect(why: Explanation, subject: str, *, what_if: bool = True, leave_out: int | None = None) -> None:
    """`subject` names what was asked about, as a sentence of plain text."""
    st.subheader("Why this prediction", anchor=False)
    blocks.lead(subject, sentences.vote(why), key="_vote")
    votes, shares = st.columns(2)
    with votes:
        tally = bars.class_bars(why.model.data.classes, why.tally().share, "Share of the vote", ".0%")
        blocks.chart(tally, "The vote")
    if len(parts := why.distance_shares()):
        with shares:
            blocks.chart(bars.share_bars(parts), "Each feature's share of the distance")
    blocks.table(why.to_frame(), "The neighbours, nearest first", height=min(250, 38 + 35 * why.k))
    blocks.note("The neighbours, nearest first, in the file's own units. A vote share is not a probability.")
    if what_if and (editor := st.expander("What if the values were different?", key="what_if", on_change="rerun")).open:
        with editor:
            _what_if(why, leave_out)


def _what_if(why: Explanation, leave_out: int | None) -> None:
    start = why.model.data.decode(why.values).iloc[0].to_dict()
    values = row_form(why.model.data, start, f"what if {hash(why.values.tobytes())}")
    changed = explain_values(why.model, values, why.k, leave_out=leave_out)
    blocks.lead("With these values:", sentences.vote(changed), key="_what_if")
    blocks.table(changed.to_frame(), "The neighbours for these values", height=min(250, 38 + 35 * changed.k))
