"""What the benchmarks share."""

import io
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import knn_core as knn

Result = TypeVar("Result")
REAL_FILES = Path(__file__).parents[2] / "shared" / "data"


def timed(work: Callable[[], Result], most: int = 5) -> tuple[float, Result]:
    """The best of up to `most` runs, stopping after three seconds."""
    time.sleep(0.3)  # the last library's idle threads spin for a while
    times: list[float] = []
    while len(times) < most and sum(times) < 3:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def synthetic(rows: int, features: int, classes: int = 3, seed: int = 0) -> knn.Dataset:
    """Overlapping normal clouds: no structure that a search could exploit."""
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=rows)
    X = rng.normal(size=(rows, features)) + 0.4 * rng.normal(size=(classes, features))[y]
    return knn.Dataset.from_arrays(X * rng.uniform(0.5, 5, features), y)


def seconds(value: float) -> str:
    return (
        f"{value * 1000:.0f} ms" if 0.01 <= value < 1 else f"{value * 1000:.1f} ms" if value < 1 else f"{value:.1f} s"
    )


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ratios(ours: float, theirs: Iterable[float]) -> list[str]:
    return [f"{each / ours:.1f}×" if each < 20 * ours else f"{each / ours:.0f}×" for each in theirs]


def as_csv(frame: pd.DataFrame) -> bytes:
    sink = io.BytesIO()
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame.round(4), preserve_index=False), sink)
    return sink.getvalue()


def peak_megabytes(pid: int | str = "self") -> float:
    """From Linux's own count; getrusage would carry over the peak of the parent process."""
    status = Path(f"/proc/{pid}/status")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024 if status.exists() else float("nan")
