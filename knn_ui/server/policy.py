"""Keeps pages from contacting any other host, and says which sites may show them in a frame."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from knn_ui.server.origins import sites_in

_RULES = (
    "default-src 'self'",
    "script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:",  # the map viewer is loaded as a blob
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "worker-src 'self' blob:",
    "object-src 'none'",
    "base-uri 'self'",
    "form-action 'self'",
)
_COOKIE_REACH = re.compile(r";\s*(samesite=\w+|secure|partitioned)(?=;|$)", re.IGNORECASE)


class BrowserPolicy:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self._framers = app, sites_in("KNN_LAB_FRAMED_BY")
        self._policy = "; ".join([*_RULES, " ".join(["frame-ancestors 'self'", *self._framers])])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                reply = MutableHeaders(scope=message)
                reply.update({"Content-Security-Policy": self._policy, "Referrer-Policy": "same-origin"})
                # Browsers send that header only to where they also accept a Secure cookie from.
                if self._framers and "sec-fetch-site" in Headers(scope=scope):
                    _fit_cookies_for_a_frame(reply)
            await send(message)

        await self.app(scope, receive, send_with_policy)


def _fit_cookies_for_a_frame(reply: MutableHeaders) -> None:
    """Inside another site's page, a browser keeps no other kind; and uploads need their cookies."""
    cookies = reply.getlist("set-cookie")
    del reply["set-cookie"]
    for cookie in cookies:
        reply.append("set-cookie", _COOKIE_REACH.sub("", cookie) + "; SameSite=None; Secure; Partitioned")
