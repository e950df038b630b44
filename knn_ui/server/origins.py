"""Tells the app's own pages from other sites', also where a proxy stands between."""

import logging
import os
from functools import lru_cache
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class OwnOriginsOnly:
    """Streamlit would ask an outside service for its own address before judging an origin unlike the Host header."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and (origin := (headers := MutableHeaders(scope=scope)).get("origin")):
            if not _is_ours(origin, headers):
                _log_refusal(origin[:200], headers.get("host", "")[:200])
                if scope["type"] == "websocket":
                    return await send({"type": "websocket.close", "code": 1008})
                return await PlainTextResponse("Requests from other sites are not served.", 403)(scope, receive, send)
            headers["host"] = origin.partition("://")[2]  # as the browser sent it, before any proxy
        return await self.app(scope, receive, send)


def sites_in(variable: str) -> list[str]:
    """The origins of the addresses in an environment variable, which has commas or spaces between them."""
    addresses = [urlsplit(each) for each in os.environ.get(variable, "").lower().replace(",", " ").split()]
    if not all(each.scheme in ("http", "https") and each.netloc for each in addresses):
        raise ValueError(f"{variable} must list whole addresses, such as https://school.example.")
    usual_port = {"http": ":80", "https": ":443"}
    return [f"{each.scheme}://{each.netloc.removesuffix(usual_port[each.scheme])}" for each in addresses]


def _is_ours(origin: str, headers: MutableHeaders) -> bool:
    """A page on another site can set none of these headers."""
    address = origin.partition("://")[2]
    hosts = headers.get("host"), headers.get("x-forwarded-host", "").partition(",")[0]
    return bool(address) and (
        address in hosts
        or address.rpartition(":")[0] in filter(None, hosts)  # proxies often pass the name on without its port
        or headers.get("sec-fetch-site") == "same-origin"
        or origin in (*sites_in("KNN_LAB_ORIGINS"), *st.get_option("server.corsAllowedOrigins"))
    )


@lru_cache(maxsize=100)  # one line for each, not one for each script of each page
def _log_refusal(origin: str, host: str) -> None:
    logging.getLogger(__name__).warning(
        "Refused a request from %r, sent to %r. If the first is this app's address behind a proxy, "
        "put it in KNN_LAB_ORIGINS, or make the proxy pass the Host header on.",
        origin,
        host,
    )
