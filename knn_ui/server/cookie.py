"""Gives each browser the cookie that makes it the owner of its uploads."""

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from knn_ui.session import identity

_A_YEAR = 365 * 24 * 3600


class OwnerCookie:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                _give_cookie(HTTPConnection(scope), MutableHeaders(scope=message))
            await send(message)

        await self.app(scope, receive, send_with_cookie)


def _give_cookie(request: HTTPConnection, reply: MutableHeaders) -> None:
    sent = request.cookies.get(identity.COOKIE)
    # Browsers withhold the cookie from what another site asks for; a new one would replace it.
    is_withheld = (
        request.headers.get("sec-fetch-site") == "cross-site" and request.headers.get("sec-fetch-dest") != "document"
    )
    if (secret := identity.secret_for(sent)) != sent and not is_withheld:
        is_secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
        cookie = f"{identity.COOKIE}={secret}; Max-Age={_A_YEAR}; Path=/; HttpOnly; SameSite=Lax"
        reply.append("Set-Cookie", cookie + "; Secure" * is_secure)
        reply["Cache-Control"] = "no-store"  # or a shared cache would hand one secret to many
