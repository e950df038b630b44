"""What every request passes through, outermost first; and what a visitor sees in place of a traceback."""

import streamlit as st
from starlette.middleware import Middleware

from knn_ui.server.arrivals import RoomForUploads
from knn_ui.server.cookie import OwnerCookie
from knn_ui.server.health import HonestHealth
from knn_ui.server.origins import OwnOriginsOnly
from knn_ui.server.packed import MapsAsPacked
from knn_ui.server.policy import BrowserPolicy


def apologise(error: Exception) -> bool:
    """For a fault of ours. Streamlit has logged it; the visitor gets no traceback."""
    st.error("Something went wrong on our side. Change a setting, or press Reset in the sidebar.")
    return True


MIDDLEWARE = [
    Middleware(each)
    for each in (OwnOriginsOnly, BrowserPolicy, HonestHealth, OwnerCookie, RoomForUploads, MapsAsPacked)
]
