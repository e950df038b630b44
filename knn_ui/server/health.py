"""A health check that fails when the pages cannot work. Streamlit's own only says that the port is open."""

import streamlit as st
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from knn_ui.server import startup

PATH = "/_stcore/health"


class HonestHealth:
    """It is answered at the root whatever the sub-path. With `?ready`, it also fails during the warm-up."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] == "http" and scope["path"].endswith(PATH):
            if startup.failed.is_set():
                answer = PlainTextResponse("k-NN Lab could not start. The server's log says why.", 503)
            elif scope["query_string"] == b"ready" and not startup.ready.is_set():
                answer = PlainTextResponse("k-NN Lab is starting.", 503)
            elif scope["path"] == PATH and st.get_option("server.baseUrlPath").strip("/"):
                answer = PlainTextResponse("ok")
        await answer(scope, receive, send)
