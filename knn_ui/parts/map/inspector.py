"""Why this prediction: the neighbours, their answer, and what the distance is made of."""

import numpy as np
import pandas as pd
import streamlit as st

from knn_core import Dataset
from knn_core.maps.explain import Explanation
from knn_ui.parts import blocks, markup
from knn_ui.parts.map import images
from knn_ui.parts.map.row_form import edits_of, row_form
from knn_ui.wording import map_words


def inspect(
    why: Explanation, subject: str, *, what_if: bool = True, reveal: bool = False, pictured: bool = True
) -> None:
    """`subject` names what was asked about, as a sentence of plain text. `reveal` shows a test row's target."""
    data = why.model.data
    st.header("Why this prediction", anchor=False)
    blocks.lead(map_words.answer(why), subject, key="_vote")
    if pictured:
        show_pictures(why)
    _neighbours(why, "The neighbours, nearest first", reveal or why.leave_out in why.model.rows)
    meters = [markup.vote_meters(data.classes, why.tally().share)] if data.classes else []
    meters += [markup.distance_meters(parts)] if len(parts := why.distance_shares()) > 1 else []
    for column, each in zip(st.columns(2), meters, strict=False):
        column.html(each)
    blocks.note(
        f"k-NN measured the distance to each row that it holds, sorted them, and kept the nearest {why.k}.",
        "They are shown in the file's own units.",
        "A vote share is not a probability." if data.classes else "",
    )
    if what_if:
        blocks.panel("What if the values were different?", "what_if", lambda: _what_if(why))


def _what_if(why: Explanation) -> None:
    data, form = why.model.data, f"what if {hash(why.values.tobytes())}"
    assert isinstance(data, Dataset)
    typed, edits = row_form(data, data.decode(why.values).iloc[0].to_dict(), form), edits_of(form)
    changed = why.with_values(np.where([name in edits for name in data.features], typed, why.values))
    blocks.lead(f"With these values: {map_words.answer(changed)}", key="_what_if")
    show_pictures(changed)
    _neighbours(changed, "The neighbours for these values")


def show_pictures(why: Explanation) -> None:
    """The query beside its neighbours, where rows are images."""
    if isinstance(data := why.model.data, Dataset):
        captions = ["this one", *(map_words.target_text(why.model, row) for row in why.rows)]
        images.show_images(data, np.vstack([why.values, data.X[why.rows]]), captions, lead=True)


def _neighbours(why: Explanation, name: str, with_target: bool = False) -> None:
    """Under the query's own values, so that they can be compared."""
    data = why.model.data
    own, found = data.decode(why.values).set_axis(["this one"]), why.to_frame()
    if with_target and why.leave_out is not None:
        own[data.target] = data.decode_targets(data.y[[why.leave_out]])
    table = pd.concat([found.iloc[:0], own, found]).rename_axis(found.index.name)
    blocks.table(table, name, scores=[table.columns[0]])
