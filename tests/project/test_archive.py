import io
import json
import random
import zipfile

import pytest

import knn_core as knn
from knn_core.data import Choices, ReadOptions
from knn_core.project import is_project

TABLE = ("size;id;kind\n" + "".join(f"{i * 7 % 23},5;{i};{'ab'[i % 2]}\n" for i in range(40))).encode()
PROJECT = knn.Project(
    knn.DataFile("größe.csv", TABLE, ReadOptions(separator=";")),
    choices=Choices("kind", ignore=("id",), missing=(("size", "0,5"),)),
    spec=knn.ModelSpec(metric="manhattan"),
    plan=knn.SplitPlan(seed=4),
    k=3,
    attempts=(knn.Attempt("raw", spec=knn.ModelSpec(scaling="none")),),
    sketch=((1.0, 2.5, "A"),),
    new_rows=knn.DataFile("new.csv", b"size\n3\n"),
    view={"noise": ["maps"]},
)
SAVED = knn.save_project(PROJECT)


def edited(**changes):
    old, packed = zipfile.ZipFile(io.BytesIO(SAVED)), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as new:
        new.writestr("project.json", json.dumps(json.loads(old.read("project.json")) | changes))
        for name in ("data", "new_rows"):
            new.writestr(name, old.read(name))
    return packed.getvalue()


def test_a_project_comes_back_whole_from_a_plain_zip():
    assert knn.open_project(SAVED) == knn.open_project(edited()) == PROJECT
    assert zipfile.ZipFile(io.BytesIO(SAVED)).read("data") == TABLE
    assert PROJECT.dataset().features == ("size",)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "saved by a newer"),
        ({"spec": {"something_new": 1}}, "saved by a newer"),
        ({"format": "other"}, "no k-NN Lab project"),
        ({"k": "three"}, "damaged"),
        ({"plan": {"folds": 0}}, "damaged"),
        ({"view": {"x": ["y" * 5_000_000]}}, "far larger"),
    ],
)
def test_a_description_that_cannot_be_honoured_is_refused(changes, message):
    with pytest.raises(knn.KnnError, match=message):
        knn.open_project(edited(**changes))


def test_data_that_unpacks_past_the_limit_is_refused(monkeypatch):
    small = knn.save_project(knn.Project(knn.DataFile("big.csv", b"1,a\n" * 600_000)))
    monkeypatch.setenv("KNN_LAB_MAX_MB", "1")
    with pytest.raises(knn.KnnError, match="Unpacked"):
        knn.open_project(small)


def test_a_cut_or_spoiled_file_is_refused_or_still_whole():
    rng = random.Random(0)
    for _ in range(300):
        at = rng.randrange(50, len(SAVED))
        assert is_project(SAVED[:at])
        with pytest.raises(knn.KnnError, match="damaged"):
            knn.open_project(SAVED[:at])
        try:
            assert (
                knn.open_project(SAVED[:at] + bytes([SAVED[at] ^ rng.randrange(1, 256)]) + SAVED[at + 1 :]) == PROJECT
            )
        except knn.KnnError as error:
            assert "project" in str(error)
