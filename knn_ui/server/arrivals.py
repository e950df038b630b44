"""Makes an upload wait until there is memory for it, before its bytes are taken in."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from knn_ui.server import startup

_COPIES = 2.25  # a buffer that grows in steps, and the bytes that are read from it
_waiting_room = ThreadPoolExecutor(16, "upload")  # its own, so that waiting uploads hold up nothing else


class RoomForUploads:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        loop = asyncio.get_running_loop()
        if not startup.ready.is_set():
            await loop.run_in_executor(_waiting_room, startup.ready.wait)
        from knn_ui.jobs import memory  # it needs the slow imports

        largest = st.get_option("server.maxUploadSize") * memory.MB  # Streamlit cuts a larger one off
        size = min(int(Headers(scope=scope).get("content-length", largest)), largest)
        with memory.new_claim() as claim:
            try:
                if memory.try_to_grow(claim, int(size * _COPIES)):
                    await loop.run_in_executor(_waiting_room, memory.grow, claim, int(size * _COPIES))
            except memory.NoRoomError as error:
                while (await receive()).get("more_body"):
                    pass  # a browser that is still sending would miss the answer
                return await PlainTextResponse(str(error), 413)(scope, receive, send)
            return await self.app(scope, receive, send)
