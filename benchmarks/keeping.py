"""Visitors' work on one server, over loopback: the memory that it takes, and whether it comes back."""

import asyncio
import time
from urllib.parse import parse_qs

import psutil

from benchmarks.timing import as_csv, heading, peak_megabytes, row, seconds, synthetic
from knn_ui.session import identity
from tools.serving import Server, serve
from tools.visitor import NO_XSRF, Visitor, visitor

MEMORY_MB = 1024  # of which uploads may take a quarter


def table(rows: int, features: int, seed: int) -> bytes:
    frame = synthetic(rows, features, seed=seed).to_frame()
    return as_csv(frame.set_axis([*frame.columns[:-1], "class"], axis=1))


def new_browser() -> str:
    return f"{identity.COOKIE}={identity.new_secret()}"


def shown(me: Visitor) -> list[str]:
    return [each.body for each in me.find("markdown")]


async def upload_and_leave(server: Server, visitors: int) -> None:
    sizes, uploaded, left = [], 0, []
    for number in range(1, visitors + 1):
        async with visitor(server.url, cookie := new_browser()) as me:
            await me.upload(content := table(3400, 40, number))
            await me.open("choose_k")
        left.append((cookie, parse_qs(me.address)))
        uploaded += len(content)
        if number % (visitors // 5) == 0:
            sizes.append(f"{psutil.Process(server.pid).memory_info().rss >> 20} MB")
    fates = []
    for cookie, address in (left[0], left[-1]):
        async with visitor(server.url, cookie) as me:
            await me.open("choose_k", **address)
            fates.append("named as gone" if "no longer" in str(me.find("alert")) else "kept")
    row(f"{uploaded >> 20} MB", *sizes, f"{peak_megabytes(server.pid):,.0f} MB", *fates)


async def drop_together(server: Server, visitors: int) -> None:
    set_up, a_few_at_once = asyncio.Barrier(visitors), asyncio.Semaphore(4)

    async def work(number: int) -> tuple[str, Visitor]:
        async with visitor(server.url, cookie := new_browser()) as me:
            async with a_few_at_once:
                await me.upload(table(400, 8, number))
                await me.open("choose_k", **parse_qs(me.address), k=1 + number % 20, seed=number)
            await set_up.wait()
        return cookie, me

    async def has_it_back(cookie: str, before: Visitor) -> bool:
        async with visitor(server.url, cookie) as me:
            await me.open("choose_k", **parse_qs(before.address))
            return shown(me) == shown(before)

    dropped = await asyncio.gather(*map(work, range(visitors)))
    await asyncio.sleep(10)  # Streamlit has let go of every session
    start = time.perf_counter()
    back = await asyncio.gather(*(has_it_back(*each) for each in dropped), return_exceptions=True)
    different = len({tuple(shown(me)) for _, me in dropped})
    row(visitors, different, back.count(True), seconds(time.perf_counter() - start))


def main() -> None:
    steps = [f"After {count}" for count in range(100, 501, 100)]
    title = f"500 visitors who upload and leave, within {MEMORY_MB:,} MB"
    heading(title, "Uploaded", *steps, "Peak", "The first one's file", "The last one's")
    with serve(NO_XSRF, KNN_LAB_MEMORY_MB=str(MEMORY_MB)) as server:
        asyncio.run(upload_and_leave(server, 500))
    heading("Visitors who drop together", "Visitors", "Different pages", "Who get the same page back", "All back in")
    with serve(NO_XSRF, "--server.disconnectedSessionTTL=1") as server:
        asyncio.run(drop_together(server, 200))
