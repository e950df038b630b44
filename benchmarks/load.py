"""A class at work on one server, over loopback.

`python -m benchmarks load` runs every scenario, and `python -m benchmarks.load NAME` one.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable

import numpy as np

from benchmarks.timing import as_csv, heading, peak_megabytes, row, seconds, synthetic
from benchmarks.visitors import PAGES, Tally, analyst, student, student_with_a_file, uploader
from benchmarks.worst_files import WORST
from tools.serving import Server, serve
from tools.visitor import NO_XSRF, visitor

CAP_MB, MOST_CLASSES = 2048, 10
COLUMNS = "Who", "Requests", "Median", "p95", "Refused", "Errors", "Peak memory"
Tallies = dict[str, Tally]


def measure(scenario: Callable[[str], Awaitable[Tallies]], **environment: str) -> float:
    """Prints a row for each tally. Returns the server's peak, in MB."""

    async def once_warm(server: Server) -> Tallies:
        async with visitor(server.url) as me:
            await me.open("")
        await asyncio.sleep(8)  # the rest of the warm-up
        return await scenario(server.url)

    with serve(NO_XSRF, **environment) as server:
        tallies, peak = asyncio.run(once_warm(server)), peak_megabytes(server.pid)
    for who, tally in tallies.items():
        waits = map(seconds, np.percentile(tally.waits, [50, 95])) if tally.waits else ("", "")
        row(who, len(tally.waits), *waits, len(tally.refusals), len(tally.errors), f"{peak:,.0f} MB")
    for who, tally in tallies.items():
        for message in tally.errors[:3] + tally.refusals[:2]:
            print(f"{who}: {message[:200]}", file=sys.stderr)
    return peak


async def a_class(url: str, size: int, *, own_seeds: bool = False) -> Tally:
    tally = Tally()
    await asyncio.gather(*(student(url, number, number * own_seeds, tally) for number in range(size)))
    return tally


def on_samples(size: int, *, own_seeds: bool = False) -> None:
    async def scenario(url: str) -> Tallies:
        return {f"{size} visitors{', a seed each' * own_seeds}": await a_class(url, size, own_seeds=own_seeds)}

    measure(scenario)


def beside_a_sweep() -> None:
    content = as_csv(synthetic(100_000, 20).to_frame())

    async def scenario(url: str) -> Tallies:
        heavy = asyncio.create_task(analyst(url, content))
        tally = await a_class(url, 60, own_seeds=True)
        if not heavy.cancel():
            tally.errors.append(f"The large sweeps ended early: {heavy.exception()!r}")
        return {"60 visitors, a seed each, one more sweeping 100,000 rows": tally}

    measure(scenario)


def beside_the_worst_files() -> None:
    """The cap is the server's own setting, and the system's count of the peak shows whether it held."""
    files = {name: make() for name, make in WORST.items()}

    async def scenario(url: str) -> Tallies:
        students, others = Tally(), {name: Tally() for name in files}
        uploading = asyncio.gather(*(uploader(url, files[name], others[name]) for name in files))
        for _ in range(MOST_CLASSES):  # one after another, for as long as the others take
            await asyncio.gather(*(student(url, number, 0, students) for number in range(60)))
            if uploading.done():
                await uploading
                break
        else:
            print("Some uploaders had not yet opened every page.", file=sys.stderr)
        return {f"60 visitors under {CAP_MB:,} MB, while others upload:": students} | others

    if (peak := measure(scenario, KNN_LAB_MEMORY_MB=str(CAP_MB))) > CAP_MB:
        sys.exit(f"The server took {peak:,.0f} MB.")


def thirty_uploads() -> None:
    files = [
        as_csv(synthetic(int(megabytes * 6800), 20, seed=n).to_frame())
        for n, megabytes in enumerate([1, 2, 3, 4, 5] * 6)
    ]

    async def scenario(url: str) -> Tallies:
        tallies = {name: Tally() for name in ("upload", *PAGES)}
        await asyncio.gather(*(student_with_a_file(url, *each, tallies) for each in enumerate(files)))
        return {"30 upload 1 to 5 MB at once, and open every page:": sum(tallies.values(), Tally())} | tallies

    measure(scenario)


SCENARIOS: dict[str, Callable[[], None]] = {
    "class": lambda: on_samples(60),
    "seeds": lambda: on_samples(60, own_seeds=True),
    "sweep": beside_a_sweep,
    "year": lambda: on_samples(120),
    "crowd": lambda: on_samples(300),
    "uploads": thirty_uploads,
    "worst": beside_the_worst_files,
}


def main(*names: str) -> None:
    if set(names) - set(SCENARIOS):
        sys.exit(f"Choose from: {', '.join(SCENARIOS)}.")
    heading("A class on one server", *COLUMNS)
    for name in names or SCENARIOS:
        SCENARIOS[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
