"""Every page and tab, cold and cached, on data of many shapes, timed at the server's socket."""

import asyncio
import gzip
import io
import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd

import knn_core as knn
from benchmarks import worst_files
from benchmarks.timing import as_csv, heading, peak_megabytes, row, seconds, synthetic, timed
from benchmarks.wide import FASHION_MNIST, images
from knn_ui.session.settings import OPTIONS
from tools.serving import serve
from tools.visitor import NO_XSRF, visitor

COLUMNS = "Data", "Upload", "Median page", "Slowest answer", "Slowest page", "Slowest, cached", "Peak memory"
TOUR = {
    f"{page}: {tab}": (page, {page: tab})
    for page in ("boundary", "choose_k", "compare", "noise", "verdict", "predict")
    for tab in OPTIONS[page].choices or ()
    if tab != "sketch"
} | {"verdict, revealed": ("verdict", {"reveal": "1"})}


def numbers(rows: int, features: int, classes: int = 3) -> pd.DataFrame:
    return synthetic(rows, features, classes).to_frame()


def categories(rows: int) -> pd.DataFrame:
    frame = numbers(rows, 12)
    return frame.apply(
        lambda c: c if c.name == frame.columns[-1] else pd.cut(c, 9, labels=list("abcdefghi")).astype(str)
    )


def copies(rows: int) -> pd.DataFrame:
    return numbers(300, 8).iloc[np.random.default_rng(0).integers(300, size=rows)]


def amounts(rows: int) -> pd.DataFrame:
    frame = numbers(rows, 20).iloc[:, :-1]
    return frame.assign(target=frame.iloc[:, :3].sum(axis=1) + np.random.default_rng(0).normal(size=rows))


def rare(rows: int) -> pd.DataFrame:
    """One row in 200."""
    frame = amounts(rows)
    return frame.assign(target=np.where(frame.target > frame.target.quantile(0.995), "rare", "usual"))


def subjects(rows: int) -> pd.DataFrame:
    """Twenty like rows for each."""
    frame = numbers(rows // 20, 20).rename_axis("subject").reset_index().loc[lambda each: each.index.repeat(20)]
    frame.iloc[:, 1:-1] += np.random.default_rng(0).normal(size=(rows, 20))
    return frame


def drifting(rows: int) -> pd.DataFrame:
    walk = np.random.default_rng(0).normal(size=(rows, 20)).cumsum(axis=0)
    return pd.DataFrame(walk).add_prefix("x").assign(label=np.arange(rows) // 700 % 2)


def dated(rows: int) -> pd.DataFrame:
    """An amount that wanders from hour to hour, with its features."""
    frame = drifting(rows).drop(columns="label")
    frame.insert(0, "date", pd.date_range("2020-01-01", periods=rows, freq="h").astype(str))
    return frame.assign(target=frame.x0 + frame.x1 + np.random.default_rng(1).normal(scale=20, size=rows))


def pictures(rows: int) -> pd.DataFrame:
    labels = np.frombuffer(
        gzip.decompress((FASHION_MNIST / "train-labels-idx1-ubyte.gz").read_bytes()), np.uint8, offset=8
    )
    return pd.DataFrame(images("train")[:rows].astype(int)).add_prefix("pixel").assign(label=labels[:rows])


SHAPES: dict[str, Callable[[], pd.DataFrame]] = {
    "wine": lambda: knn.load_sample("wine").to_frame(),
    "tiny, 20 × 3": lambda: numbers(20, 3),
    "20,000 × 20": lambda: numbers(20_000, 20),
    "an amount, 20,000 × 20": lambda: amounts(20_000),
    "subjects, 20,000 × 20": lambda: subjects(20_000),
    "a recording, 20,000 × 20": lambda: drifting(20_000),
    "an amount by date, 20,000 × 20": lambda: dated(20_000),
    "a rare class, 60,000 × 20": lambda: rare(60_000),
    "tall, 200,000 × 3": lambda: numbers(200_000, 3),
    "wide, 3,000 × 2,000": lambda: numbers(3000, 2000),
    "categories, 50,000 × 12": lambda: categories(50_000),
    "100 classes, 50,000 × 10": lambda: numbers(50_000, 10, 100),
    "many-valued categories, 200,000 × 10": lambda: pd.read_csv(io.BytesIO(worst_files.categories(200_000, 10))),
    "copies, 100,000 × 8": lambda: copies(100_000),
    "1,000,000 × 20": lambda: numbers(1_000_000, 20),
} | ({"Fashion-MNIST, 42,000 × 784": lambda: pictures(42_000)} if FASHION_MNIST.exists() else {})


async def tour(url: str, content: bytes) -> tuple[float, dict[str, float], dict[str, float], float]:
    """Seconds for the upload; to each tab's answer, and to its end; and for the slowest tab the second time."""
    answers, cold, cached = {}, {}, []
    async with visitor(url) as analyst:
        await analyst.open("")
        await asyncio.sleep(6)  # the warm-up ends
        upload = await analyst.upload(content)
        start = dict(parse_qsl(analyst.address))
        for name, (page, settings) in TOUR.items():
            cold[name], answers[name] = await analyst.open(page, **start | settings), analyst.answered_after
            cached.append(await analyst.open(page))
    return upload, answers, cold, max(cached)


def slowest(times: dict[str, float]) -> str:
    name = max(times, key=times.__getitem__)
    return f"{seconds(times[name])} ({name})"


def survey(names: list[str]) -> None:
    heading("Every page and tab", *COLUMNS)
    for name in names:
        with serve(NO_XSRF) as server:
            upload, answers, cold, cached = asyncio.run(tour(server.url, as_csv(SHAPES[name]())))
            memory = peak_megabytes(server.pid)
        median = seconds(float(np.median(list(cold.values()))))
        row(name, seconds(upload), median, slowest(answers), slowest(cold), seconds(cached), f"{memory:,.0f} MB")
        print({step: round(time, 2) for step, time in cold.items()}, file=sys.stderr)


def exact_sweep(rows: int) -> tuple[float, float]:
    data = synthetic(rows, 20)
    knn.sweep_k(synthetic(100, 20))
    return timed(lambda: knn.sweep_k(data, k_max=30))[0], peak_megabytes()


def exact_sweeps() -> None:
    heading("Exact sweep, k = 1..30", "Data", "Time", "Peak memory of the process")
    for rows in (20_000, 100_000, 1_000_000):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            time, memory = fresh.submit(exact_sweep, rows).result()
        row(f"{rows:,} × 20", seconds(time), f"{memory:,.0f} MB")


def main() -> None:
    exact_sweeps()
    survey(list(SHAPES))
