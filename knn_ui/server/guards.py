"""Keeps pages and server from contacting any other host, and tracebacks from visitors."""

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from knn_ui.server.cookie import OwnerCookie

POLICY = "; ".join(
    [
        "default-src 'self'",
        "script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:",  # the map viewer is loaded as a blob
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "font-src 'self' data:",
        "worker-src 'self' blob:",
        "object-src 'none'",
        "base-uri 'self'",
        "form-action 'self'",
    ]
)


class SameOriginOnly:
    """Streamlit would ask an outside service for its own address before judging a foreign origin."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    {"Content-Security-Policy": POLICY, "Referrer-Policy": "same-origin"}
                )
            await send(message)

        if scope["type"] == "lifespan" or _is_ours(Headers(scope=scope)):
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse("Requests from other sites are not served.", 403)(scope, receive, send)


def _is_ours(headers: Headers) -> bool:
    return "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")


def apologise(error: Exception) -> bool:
    """For a fault of ours. Streamlit has logged it; the visitor gets no traceback."""
    st.error("Something went wrong on our side. Change a setting, or press Reset in the sidebar.")
    return True


MIDDLEWARE = [Middleware(SameOriginOnly), Middleware(OwnerCookie)]
