"""Maps are compressed when they are painted. Streamlit would compress each again, for every browser that asks."""

from starlette.types import ASGIApp, Receive, Scope, Send


class MapsAsPacked:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"].endswith(".bin"):
            scope = {**scope, "headers": [each for each in scope["headers"] if each[0] != b"accept-encoding"]}
        await self.app(scope, receive, send)
