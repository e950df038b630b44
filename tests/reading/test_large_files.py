"""The shortcuts that large files take give what the plain way gives."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from knn_core.loading import Dataset, load_dataset


@pytest.fixture(scope="module")
def frame():
    rng, n_rows = np.random.default_rng(0), 40_000
    table = pd.DataFrame(rng.integers(10**6, size=(n_rows, 34)) / 8).add_prefix("x")
    return table.assign(label=rng.choice(["a", "b"], n_rows))


@pytest.fixture(scope="module")
def lines(frame):
    return frame.to_csv(index=False).splitlines()


@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_stray_rows_are_found_deep_in_a_large_file(frame, lines, tmp_path, end, encoding):
    strays = [lines[0].upper(), "," * 34, " " + lines[0], "\xa0" + "," * 34, "Second batch" + "," * 34]
    path = tmp_path / "large.csv"
    path.write_bytes(end.join([*lines[:30_001], *strays, *lines[30_001:]]).encode(encoding))
    data = load_dataset(path)
    np.testing.assert_array_equal(data.X, frame.iloc[:, :-1])
    assert data.lines[[29_999, 30_000]].tolist() == [30_001, 30_007]


def test_line_breaks_inside_quotes_survive_the_parsers_blocks(frame, lines):
    noted = [lines[0] + ",note", *(f'{line},"one\r\ntwo\r\nthree"' for line in lines[1:])]
    data = load_dataset("\r\n".join(noted).encode())
    np.testing.assert_array_equal(data.X, frame.iloc[:, :-1])
    np.testing.assert_array_equal(data.lines, 2 + 3 * np.arange(len(frame)))


@pytest.mark.parametrize("seed", range(12))
def test_identical_rows_are_those_that_pandas_finds(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 9))
    X[0, :5] = [[1, 2, 3, 4, 5], [np.nan, 0, 0, 0, 0], [1e150, -1e150, 0, 0, 1]][seed % 3]
    X[200, : [0, 5, 8, 9][seed % 4]] = X[0, : [0, 5, 8, 9][seed % 4]]
    expected = pd.DataFrame(X).groupby(list(range(9)), sort=False, dropna=False).ngroup()
    np.testing.assert_array_equal(Dataset.from_arrays(X, np.arange(300) % 2).row_ids, expected)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdin")
def test_a_pipe_is_read_though_it_states_no_size():
    command = [sys.executable, "-c", "import knn_core; print(knn_core.load_dataset('/dev/stdin').n_rows)"]
    assert subprocess.check_output(command, input="x,label\n1,a\n5,b\n2,a\n", text=True).strip() == "3"
