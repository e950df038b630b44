"""Reading a clean CSV into a Dataset, against pandas.read_csv."""

import codecs
import io
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import heading, peak_megabytes, row, seconds, timed
from knn_core.limits import BYTES_PER_MB
from knn_core.loading import load_dataset

WORDS = ("north", "south", "east", "west", "centre")


@dataclass(frozen=True)
class Case:
    name: str = ""
    megabytes: int = 100
    n_numbers: int = 20
    n_texts: int = 0
    decimals: int | None = 6
    words: tuple[str, ...] = WORDS
    quoted: bool = False
    from_excel: bool = False


CASES = (
    Case(megabytes=10),
    Case(megabytes=30),
    Case(),
    Case(", full precision", decimals=None),
    Case(", whole numbers", n_numbers=40, decimals=0),
    Case(", BOM and CRLF", from_excel=True),
    Case(", wide", n_numbers=2000),
    Case(", six text columns", n_numbers=14, n_texts=6),
    Case(", six quoted text columns", n_numbers=14, n_texts=6, quoted=True),
    Case(", accented labels", words=("été", "août", "hiver")),
)


def make_csv(case: Case, n_rows: int) -> bytes:
    rng, sink = np.random.default_rng(0), io.BytesIO()
    values = rng.normal(size=(case.n_numbers, n_rows)) * (1000 if case.decimals == 0 else 1)
    numbers = {f"x{i}": x if case.decimals is None else x.round(case.decimals) for i, x in enumerate(values)}
    texts = {f"t{i}": rng.choice(case.words, n_rows) for i in range(case.n_texts)}
    table = pa.table({**numbers, **texts, "label": rng.choice(case.words[:3], n_rows)})
    quoting = "needed" if case.quoted else "none"
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(quoting_style=quoting, quoting_header=quoting))
    return codecs.BOM_UTF8 + sink.getvalue().replace(b"\n", b"\r\n") if case.from_excel else sink.getvalue()


def added_megabytes(path: Path) -> float:
    before = peak_megabytes()
    load_dataset(path)
    return peak_megabytes() - before


def main() -> None:
    heading("Reading a clean CSV", "File", "Rows × features", "pandas", "Ours", "Ours ÷ pandas", "Memory for each MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clean.csv"
        for case in CASES:
            n_rows = 500 * case.megabytes * BYTES_PER_MB // len(make_csv(case, 500))
            path.write_bytes(make_csv(case, n_rows))
            theirs, ours = timed(lambda: pd.read_csv(path))[0], timed(lambda: load_dataset(path))[0]
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                memory = fresh.submit(added_megabytes, path).result() / case.megabytes
            size, shape = f"{case.megabytes} MB{case.name}", f"{n_rows:,} × {case.n_numbers + case.n_texts:,}"
            row(size, shape, seconds(theirs), seconds(ours), f"{ours / theirs:.2f}", f"{memory:.1f} MB")
