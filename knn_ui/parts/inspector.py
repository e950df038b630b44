"""Why this prediction: the neighbours, the vote, and what the distance is made of."""

import streamlit as st

from knn_core import explain_values
from knn_core.maps.explain import Explanation
from knn_ui.parts import blocks, markup
from knn_ui.parts.row_form import row_form
from knn_ui.wording import sentences


def inspect(why: Explanation, subject: str, *, what_if: bool = True, leave_out: int | None = None) -> None:
    """`subject` names what was asked about, as a sentence of plain text."""
    st.header("Why this prediction", anchor=False)
    blocks.lead(subject, sentences.vote(why), key="_vote")
    votes, shares = st.columns(2)
    votes.html(markup.vote_meters(why.model.data.classes, why.tally().share))
    if len(parts := why.distance_shares()):
        shares.html(markup.distance_meters(parts))
    _neighbours(why, "The neighbours, nearest first")
    blocks.note(
        f"k-NN measured the distance to each row that it holds, sorted them, kept these {why.k}, and let them vote.",
        "They are shown in the file's own units. A vote share is not a probability.",
    )
    if what_if and (editor := st.expander("What if the values were different?", key="what_if", on_change="rerun")).open:
        with editor:
            _what_if(why, leave_out)


def _what_if(why: Explanation, leave_out: int | None) -> None:
    start = why.model.data.decode(why.values).iloc[0].to_dict()
    values = row_form(why.model.data, start, f"what if {hash(why.values.tobytes())}")
    changed = explain_values(why.model, values, why.k, leave_out=leave_out)
    blocks.lead("With these values:", sentences.vote(changed), key="_what_if")
    _neighbours(changed, "The neighbours for these values")


def _neighbours(why: Explanation, name: str) -> None:
    table = why.to_frame()
    blocks.table(table, name, scores=[table.columns[0]])
