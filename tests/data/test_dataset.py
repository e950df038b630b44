import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from knn_core.errors import KnnError
from knn_core.loading import SAMPLES, Dataset, load_dataset, load_sample

FILE = b"id,size,town,label\n7,1.5,Oslo,a\n\n8,?,Bern,b\n9,3.5,,a\n10,4,Oslo,\n"


def test_rows_are_shown_in_the_files_own_terms():
    data = load_dataset(FILE)
    assert data.rows([1, 0]).fillna(-1).to_dict("index") == {
        4: {"size": -1, "town": "Bern"},
        2: {"size": 1.5, "town": "Oslo"},
    }
    assert data.preview(1).to_dict("records") == [{"id": 7, "size": 1.5, "town": "Oslo", "label": "a"}]
    assert data.table.preview()["size"].tolist() == ["1.5", "?", "3.5", "4"]
    assert data.to_frame()["label"].tolist() == ["a", "b", "a"]
    assert repr(data) == "Dataset('data': 3 rows, 2 features, 2 classes of 'label')"


def test_column_table():
    table = load_dataset(FILE, missing={"size": 3.5}).column_table().set_index("name")
    assert table["role"].tolist() == ["left out", "left out", "feature", "target"]
    assert table["gaps"].tolist() == [0, 2, 1, 0]
    assert table.loc["label", "histogram"] == [2, 1]
    assert table.loc["size", "missing"] == ["3.5"]
    assert table.loc["id", "why"] == "It is named as an id."


def test_arrays_are_copied_and_read_only():
    X = np.asfortranarray([[0.0, 1], [10, 1]])
    data = Dataset.from_arrays(X, [10, 2])
    X[0, 0] = 5
    assert data.X.tolist() == [[0, 1], [10, 1]]
    assert (data.features, data.classes, data.y.tolist()) == (("x1", "x2"), ("2", "10"), [1, 0])
    assert data.X.flags.c_contiguous
    assert not any(array.flags.writeable for array in (data.X, data.y, data.lines))


def test_every_column_of_a_frame_is_a_feature():
    frame = pd.DataFrame({"id": range(4), "town": ["b", None, "a", "b"], "ok": [True, False] * 2})
    data = Dataset.from_arrays(frame, pd.Series([True, False, False, None], name="sold"))
    assert (data.target, data.classes, data.categories) == (
        "sold",
        ("False", "True"),
        (None, ("a", "b"), None),
    )
    np.testing.assert_array_equal(data.X, [[0, 1, 1], [1, np.nan, 0], [2, 0, 1]])


def test_lists_may_mix_numbers_text_and_gaps():
    data = Dataset.from_arrays([[1, "a"], [None, "b"], [2.5, "a"]], ["p", "q", "p"], ["n", "t"])
    np.testing.assert_array_equal(data.X, [[1, 0], [np.nan, 1], [2.5, 0]])


def test_the_digest_of_arrays_covers_values_and_labels():
    pairs = [([[0], [1]], "ab"), ([[0], [2]], "ab"), ([[0], [1]], "ba"), ([[0], [1]], "ac")]
    assert len({Dataset.from_arrays(X, list(y)).digest for X, y in pairs}) == 4


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1, 2], [0, 1], "shape"),
        ([[1], [2, 3]], [0, 1], "differ in length"),
        ([[1], [2]], [0, 1, 1], "one label for each row"),
        ([[1], [2]], [[0, 1], [1, 0]], "one label for each row"),
        ([[1], [np.inf]], [0, 1], "infinity"),
        ([[1j], [2]], [0, 1], "complex"),
        ([[1], [2]], [0, 0], "only one class"),
        (np.empty((0, 2)), [], "empty"),
    ],
)
def test_bad_arrays(X, y, cause):
    with pytest.raises(KnnError, match=cause):
        Dataset.from_arrays(X, y)


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_load_without_a_warning(name):
    data = load_sample(name)
    assert data.target == SAMPLES[name].target
    assert [finding for finding in data.findings if finding.severity == "warning"] == []


def test_wine_is_scikit_learns():
    X, y = load_wine(return_X_y=True)
    data = load_sample("wine")
    assert data.X.tobytes() == X.tobytes()
    assert data.y.tolist() == y.tolist()
    assert (data.groups, data.findings) == (None, ())


def test_breast_cancer_is_the_original_table():
    data = load_sample("breast_cancer")
    assert data.class_counts == {"2": 458, "4": 241}
    assert set(data.columns) - set(data.features) == {"id", "class"}
    assert np.isnan(data.X).sum() == 16


def test_an_unknown_sample():
    with pytest.raises(KnnError, match="wine"):
        load_sample("beer")
