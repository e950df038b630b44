"""A class at work on one server, over loopback. Every loop is bounded."""

import asyncio
import random
from collections.abc import Awaitable, Callable

import numpy as np
import psutil

from benchmarks.timing import as_csv, heading, peak_megabytes, row, seconds, synthetic
from knn_ui.lesson.steps import STEPS
from tools.serving import Server, serve
from tools.visitor import NO_XSRF, visitor

LONGEST_PAUSE = 6
PAGES = ("data", "boundary", "choose_k", "compare", "noise", "verdict", "predict")


async def student(url: str, number: int, seed: int, waits: list[float], errors: list[Exception]) -> None:
    """Takes every step of the lesson, then opens every page."""
    rng = random.Random(number)

    async def after_a_pause(action: Callable[..., Awaitable[float]], *arguments: str, **query: int) -> None:
        await asyncio.sleep(rng.uniform(0, LONGEST_PAUSE))
        waits.append(await action(*arguments, **query))

    try:
        async with visitor(url) as me:
            await after_a_pause(me.open, "", seed=seed)
            for step in STEPS.values():
                await after_a_pause(me.press, "Next" if step is not STEPS[1] else "Start the lesson")
                await after_a_pause(me.press, rng.choice(step.guesses))
            for page in rng.sample(PAGES, len(PAGES)):
                await after_a_pause(me.open, page)
    except Exception as error:
        errors.append(error)


async def analyst(url: str, content: bytes) -> None:
    """Sweeps all 100,000 rows over and over, each time with a new seed, until cancelled."""
    async with visitor(url) as me:
        await me.upload(content)
        await me.open("choose_k")
        for seed in range(1, 200):
            if "Run on all rows" in [button.label for button in me.find("button")]:
                await me.press("Run on all rows")
            await me.set_number("Split", "Seed", seed)


async def lesson(server: Server, students: int, own_seeds: bool, large: bytes | None) -> tuple[list[float], int]:
    waits: list[float] = []
    errors: list[Exception] = []
    await asyncio.sleep(4)  # the warm-up ends
    heavy = asyncio.create_task(analyst(server.url, large)) if large else None
    await asyncio.gather(*(student(server.url, n, n * own_seeds, waits, errors) for n in range(students)))
    if heavy and not heavy.cancel():
        errors.append(RuntimeError(f"The large sweeps ended early: {heavy.exception()}"))
    for error in errors[:3]:
        print(repr(error))
    return waits, len(errors)


def scenario(students: int, *, own_seeds: bool = False, large: bool = False) -> None:
    content = as_csv(synthetic(100_000, 20).to_frame()) if large else None
    with serve(NO_XSRF) as server:
        waits, errors = asyncio.run(lesson(server, students, own_seeds, content))
        memory = peak_megabytes(server.pid)
    name = f"{students} visitors{', a seed each' * own_seeds}{', one more sweeping 100,000 rows' * large}"
    row(name, len(waits), *map(seconds, np.percentile(waits, [50, 95])), errors, f"{memory:,.0f} MB")


async def upload_and_leave(server: Server, cycles: int) -> list[str]:
    sizes = []
    for cycle in range(1, cycles + 1):
        async with visitor(server.url) as me:
            await me.upload(as_csv(synthetic(1500, 40, seed=cycle).to_frame()))
            await me.open("choose_k")
            await me.open("boundary")
        if cycle % 40 == 0:
            await asyncio.sleep(4)
            sizes.append(f"{psutil.Process(server.pid).memory_info().rss >> 20} MB")
    return sizes


def memory() -> None:
    heading("Memory after upload-and-leave cycles", *map(str, range(40, 201, 40)))
    with serve(NO_XSRF, "--server.disconnectedSessionTTL=1") as server:
        row(*asyncio.run(upload_and_leave(server, 200)))


def main() -> None:
    heading("A class on one server", "Who", "Requests", "Median", "p95", "Errors", "Peak memory")
    scenario(60)
    scenario(60, own_seeds=True)
    scenario(60, own_seeds=True, large=True)
    for students in (200, 250):
        scenario(students)
    memory()
