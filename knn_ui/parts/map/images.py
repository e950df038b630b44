"""Rows as pictures, where the features are pixels."""

import base64
import io
from collections.abc import Sequence
from html import escape

import numpy as np
import streamlit as st
from numpy.typing import NDArray
from PIL import Image

from knn_core import Dataset
from knn_core.arrays import Floats
from knn_core.data.pixels import Pixels, find_pixels
from knn_ui.jobs.cache import compute
from knn_ui.jobs.needs import searches_nothing

MOST_IMAGES = 40


def are_images(data: Dataset) -> bool:
    return compute(_pixels, data) is not None


def show_images(data: Dataset, X: Floats, captions: Sequence[str], *, lead: bool = False) -> None:
    """The first rows of X, which is coded as `data.X` is; nothing for other data. `lead` sets the first one apart."""
    if (pixels := compute(_pixels, data)) is None:
        return
    shown = zip(pixels.pictures(X[:MOST_IMAGES]), map(escape, captions), strict=False)
    figures = "".join(
        f'<figure><img src="{_png(picture)}" alt="Picture of the row"><figcaption>{caption}</figcaption></figure>'
        for picture, caption in shown
    )
    st.html(f'<div class="knn-images{" with-lead" * lead}">{figures}</div>')


@searches_nothing
def _pixels(data: Dataset) -> Pixels | None:
    return find_pixels(data)


def _png(picture: NDArray[np.uint8]) -> str:
    file = io.BytesIO()
    Image.fromarray(255 - picture).save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
