"""Reading a clean CSV into a Dataset, against pandas.read_csv. Run: python benchmarks/reading.py"""

import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from knn_core.data import load_dataset
from knn_core.data.limits import BYTES_PER_MB

# (megabytes, number columns, text columns)
CASES = ((10, 20, 0), (30, 20, 0), (100, 20, 0), (100, 14, 6), (100, 2000, 0))
REPEATS = 3
WORDS = np.array(["north", "south", "east", "west", "centre"])


def make_table(n_rows: int, n_numbers: int, n_texts: int) -> pa.Table:
    rng = np.random.default_rng(0)
    numbers = {f"x{i}": rng.normal(size=n_rows).round(6) for i in range(n_numbers)}
    texts = {f"t{i}": rng.choice(WORDS, n_rows) for i in range(n_texts)}
    return pa.table({**numbers, **texts, "label": rng.choice(WORDS[:3], n_rows)})


def write_file(path: Path, megabytes: int, n_numbers: int, n_texts: int) -> int:
    """Write about that many megabytes, and return the number of rows."""
    unquoted = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    pyarrow.csv.write_csv(make_table(500, n_numbers, n_texts), path, unquoted)
    n_rows = 500 * megabytes * BYTES_PER_MB // path.stat().st_size
    pyarrow.csv.write_csv(make_table(n_rows, n_numbers, n_texts), path, unquoted)
    return n_rows


def best_seconds(read: Callable[[Path], object], path: Path) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        read(path)
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes() -> float:
    """From Linux's own count; getrusage would carry over the peak of the parent process."""
    status = Path("/proc/self/status")
    if not status.exists():
        return float("nan")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024


def added_megabytes(path: Path) -> float:
    before = peak_megabytes()
    load_dataset(path)
    return peak_megabytes() - before


def main() -> None:
    print("| File | Rows × features | pandas | Dataset | Ratio | Time per MB | Memory per MB |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clean.csv"
        for megabytes, n_numbers, n_texts in CASES:
            n_rows = write_file(path, megabytes, n_numbers, n_texts)
            theirs, ours = best_seconds(pd.read_csv, path), best_seconds(load_dataset, path)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                memory = fresh.submit(added_megabytes, path).result()
            print(
                f"| {megabytes} MB{', with text' if n_texts else ''} | {n_rows:,} × {n_numbers + n_texts:,} "
                f"| {theirs:.2f} s | {ours:.2f} s | {ours / theirs:.2f}× "
                f"| {1000 * ours / megabytes:.1f} ms | {memory / megabytes:.1f} MB |"
            )


if __name__ == "__main__":
    main()
