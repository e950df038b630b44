"""Random dialects read back the same table, and random damage raises nothing but KnnError."""

import contextlib
import csv
import io
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_core.data import dominant_feature, load_dataset, load_sample, read_new_rows
from knn_core.errors import KnnError

PLACES = ["São Paulo", "Köln", 'the "Alps"', "Paris, Texas", "a;b|c"]
PIECES = [
    *",,,;\t|  \n\n\n\r\"'.-e%#?()\0",
    "1",
    "0",
    "2.5",
    "1,5",
    "a",
    "b",
    "NA",
    "é",
    "class",
    "1e999",
    "1/2/2020",
]
seeded = settings(max_examples=120, deadline=None, derandomize=True, database=None)


def spelled(value, decimal, chance):
    if isinstance(value, str):
        return value
    return chance.choice(["", "?", "NA"]) if np.isnan(value) else repr(value).replace(".", decimal)


def in_random_dialect(frame, chance):
    separator, decimal = chance.choice(",;\t|"), chance.choice(".,")
    rows = [[spelled(value, decimal, chance) for value in row] for row in frame.to_numpy().tolist()]
    rows = [list(frame.columns)] * chance.randint(0, 1) + rows
    rows = [[*row, ""] for row in rows] if chance.random() < 0.2 else rows
    rows.insert(chance.randrange(len(rows)), [])
    rows = [["Survey of 2024"], []] * chance.randint(0, 1) + rows
    buffer = io.StringIO()
    quoting, end = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), chance.choice(["\n", "\r\n", "\r"])
    csv.writer(buffer, delimiter=separator, quoting=quoting, lineterminator=end).writerows(rows)
    return buffer.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@pytest.mark.parametrize("seed", range(80))
def test_any_dialect_gives_the_same_dataset(seed):
    rng, n_rows = np.random.default_rng(seed), 30
    numbers = np.round(rng.normal(size=(n_rows, 3)) * [1, 100, 1e4], 2)
    numbers[rng.random(numbers.shape) < 0.05] = np.nan
    frame = pd.DataFrame(numbers, columns=["größe", "mass (g)", "price"])
    frame.insert(seed % 4, "place", rng.choice(PLACES, n_rows))
    frame["kind"] = rng.choice(["yes", "no", "peut-être"], n_rows)
    data = load_dataset(in_random_dialect(frame, random.Random(seed)), target=-1)
    assert data.to_frame().set_axis(frame.columns, axis=1).reset_index(drop=True).astype(frame.dtypes).equals(frame)


def use_in_every_way(content):
    with contextlib.suppress(KnnError):
        data = load_dataset(content)
        assert data.X.shape == (data.n_rows, len(data.features))
        assert not np.isinf(data.X).any()
        assert min(data.class_counts.values()) > 0
        assert all(finding.message for finding in data.findings)
        data.column_table(), data.preview(), dominant_feature(data), read_new_rows(data, content)
    with contextlib.suppress(KnnError):
        read_new_rows(load_sample("moons"), content)


@seeded
@given(st.sampled_from([b"", b"\xff\xfe", b"PK\x03\x04", b"@relation r\n"]), st.binary(max_size=200))
def test_arbitrary_bytes(start, content):
    use_in_every_way(start + content)


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_arbitrary_text(pieces):
    use_in_every_way("".join(pieces).encode())


@seeded
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=3, max_size=3), min_size=2, max_size=10))
def test_arbitrary_cells(rows):
    use_in_every_way("\n".join(map(",".join, rows)).encode())
