"""What runs beside the pages: the warm-up at the start, and the janitor from then on."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import streamlit as st

from knn_ui import internals
from knn_ui.server import startup


@asynccontextmanager
async def serve(_: object) -> AsyncIterator[None]:
    internals.keep_uploads_in_memory()
    internals.send_in_batches()
    internals.send_without_delay(st.get_option("server.port"))
    sys.setswitchinterval(0.001)  # or else computing threads keep quick requests waiting
    startup.begin()
    sweeping = asyncio.create_task(_start_janitor())
    host = st.get_option("server.address").replace("0.0.0.0", "localhost")
    path = st.get_option("server.baseUrlPath").strip("/")
    print(f"k-NN Lab is at http://{host}:{st.get_option('server.port')}/{path}".rstrip("/"), flush=True)
    yield
    sweeping.cancel()


async def keep_sweeping(sweep: Callable[[], None], pause: float) -> None:
    while True:
        await asyncio.sleep(pause)
        try:
            sweep()
        except Exception:
            logging.getLogger(__name__).exception("Freeing memory failed; it will be tried again.")


async def _start_janitor() -> None:
    await asyncio.to_thread(startup.ready.wait)
    from knn_ui.jobs import memory  # these need the slow imports
    from knn_ui.server.janitor import Janitor, unload_idle_tabs

    memory.ways_to_free.insert(0, unload_idle_tabs)
    grace = st.get_option("server.disconnectedSessionTTL")
    await keep_sweeping(Janitor(grace).sweep, min(5, max(1, grace)))
