"""What runs beside the pages: the warm-up at the start, and the janitor from then on."""

import asyncio
import gc
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from streamlit import runtime

from knn_ui.server import guards, startup


@asynccontextmanager
async def serve(_: object) -> AsyncIterator[None]:
    guards.keep_uploads_in_memory()
    _send_without_delay(st.get_option("server.port"))
    sys.setswitchinterval(0.001)  # or else computing threads keep quick requests waiting
    startup.begin()
    sweeping = asyncio.create_task(_keep_sweeping())
    host = st.get_option("server.address").replace("0.0.0.0", "localhost")
    print(f"k-NN Lab is at http://{host}:{st.get_option('server.port')}", flush=True)
    yield
    sweeping.cancel()


def _send_without_delay(port: int) -> None:
    """Streamlit's socket keeps Nagle's algorithm on, which holds every rerun's reply back by 40 ms.

    It offers no handle on that socket, so it is looked for. Connections inherit the setting.
    """
    for each in gc.get_objects():
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                if each.getsockname()[1] == port:
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


async def _keep_sweeping() -> None:
    await asyncio.to_thread(startup.ready.wait)
    from knn_ui.server.janitor import Janitor  # it needs the slow imports

    grace = st.get_option("server.disconnectedSessionTTL")
    janitor = Janitor(runtime.get_instance(), grace)
    while True:
        await asyncio.sleep(min(5, max(1, grace)))
        janitor.sweep()
