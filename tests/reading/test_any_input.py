"""Random dialects read back the same table, and random damage raises nothing but KnnError."""

import csv
import io
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from knn_core.checkup.checks import dominant_feature
from knn_core.errors import KnnError
from knn_core.loading import load_dataset, load_sample, read_new_rows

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


def is_usable(content):
    """Whether it makes a dataset, which must then be sound. Anything else must be a KnnError."""
    try:
        data = load_dataset(content)
    except KnnError:
        return False
    assert data.X.shape == (data.n_rows, len(data.features))
    assert not np.isinf(data.X).any()
    assert min(data.class_counts.values()) > 0 if data.classes else np.isfinite(data.y).all()
    assert all(finding.message for finding in data.findings)
    data.column_table(), data.preview(), dominant_feature(data)
    again = read_new_rows(data, content, replace(data.table.reading, decimal=None))
    np.testing.assert_array_equal(again.X[np.isin(again.lines, data.lines)], data.X)
    return True


def sound_rows(chance):
    rows = [[f"{chance.random():.2f}", chance.choice(["u", "v", "7"]), chance.choice("ab")] for _ in range(24)]
    return [["x", "z", "class"], *rows]


def joined(rows):
    return "\n".join(map(",".join, rows)).encode()


def spliced(content, pieces, chance):
    for piece in pieces:
        at = chance.randrange(len(content))
        content = content[:at] + piece + content[at + chance.randrange(3) :]
    return content


def with_odd_bytes(chance):
    return spliced(joined(sound_rows(chance)), [chance.randbytes(1) for _ in range(2)], chance)


def with_odd_text(chance):
    return spliced(joined(sound_rows(chance)), map(str.encode, chance.choices(PIECES, k=3)), chance)


def with_odd_cells(chance):
    rows = sound_rows(chance)
    for row in chance.sample(rows, 10):
        row[chance.randrange(3)] = '"{}"'.format("".join(chance.choices(PIECES, k=2)).replace('"', '""'))
    return joined(rows)


def as_odd_arff(chance):
    top = b"@relation r\n@attribute x real\n@attribute z {u,v,7}\n@attribute class {a,b}\n@data\n"
    return spliced(top + joined(sound_rows(chance)[1:]), [chance.choice(PIECES).encode()], chance)


@pytest.mark.parametrize("damaged", [with_odd_bytes, with_odd_text, with_odd_cells, as_odd_arff])
def test_a_damaged_table_is_sound_or_refused(damaged):
    assert sum(is_usable(damaged(random.Random(seed))) for seed in range(60)) > 30


@pytest.mark.parametrize("start", [b"", b"\xff\xfe", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"@relation r\n"])
def test_noise_gives_no_rows_to_predict(start):
    moons = load_sample("moons")
    for seed in range(20):
        with pytest.raises(KnnError):
            read_new_rows(moons, start + random.Random(seed).randbytes(200))
