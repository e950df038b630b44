"""Reading a clean CSV into a Dataset, against pandas.read_csv."""

import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import heading, peak_megabytes, row, seconds, timed
from knn_core.data import load_dataset
from knn_core.data.limits import BYTES_PER_MB

# (megabytes, number columns, text columns)
CASES = ((10, 20, 0), (30, 20, 0), (100, 20, 0), (100, 14, 6), (100, 2000, 0))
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


def added_megabytes(path: Path) -> float:
    before = peak_megabytes()
    load_dataset(path)
    return peak_megabytes() - before


def main() -> None:
    heading("Reading a clean CSV", "File", "Rows × features", "pandas", "Ours", "Ours ÷ pandas", "Memory for each MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clean.csv"
        for megabytes, n_numbers, n_texts in CASES:
            n_rows = write_file(path, megabytes, n_numbers, n_texts)
            theirs, ours = timed(lambda: pd.read_csv(path))[0], timed(lambda: load_dataset(path))[0]
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                memory = fresh.submit(added_megabytes, path).result()
            size, shape = f"{megabytes} MB{', with text' * bool(n_texts)}", f"{n_rows:,} × {n_numbers + n_texts:,}"
            row(size, shape, seconds(theirs), seconds(ours), f"{ours / theirs:.1f}", f"{memory / megabytes:.1f} MB")
