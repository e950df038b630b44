import io

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import knn_core as knn
from knn_core import export

FISH = knn.load_dataset(b"mass,length,kind\n" + b"1,10,dace\n2,11,dace\n3,13,dace\n7,30,pike\n8,33,pike\n9,34,pike\n")
MODEL = knn.final_model(FISH)


def downloaded(content, model=MODEL, k=1):
    rows = knn.read_new_rows(model.data, content)
    frame = knn.predict(model, rows, k).to_frame(class_shares=True)
    return pd.read_csv(io.BytesIO(export.predictions_csv(rows, frame)), keep_default_na=False)


def test_one_output_row_for_each_input_row():
    lines = {
        ",,": "",
        "Ann,1,10": "dace",
        "": "",
        "# a remark": "",
        "name,mass,length": "",
        "Bo,8,33,4": "",
        "Cy,,33": "pike",
        "average fish,8,32": "pike",
        ", ,": "",
    }
    table = downloaded("\n".join(["name,mass,length", *lines, "", ""]).encode())
    assert table["predicted"].tolist() == list(lines.values())
    assert table["line"].tolist() == list(range(2, 11))


def test_a_first_row_with_words_among_its_numbers_is_kept():
    assert len(downloaded(b"mass,length\nheavy,long\n1,10\n2,11\n8,33\n")) == 4


def test_downloads_have_each_class_share_and_follow_the_cutoff():
    content = b"mass,length\n2,12\n"
    plain = downloaded(content, k=4)
    assert plain[["predicted", "share_dace", "share_pike"]].to_numpy().tolist() == [["dace", 0.75, 0.25]]
    wary = knn.final_model(FISH, knn.ModelSpec(interest="pike", cutoff=0.25))
    assert downloaded(content, wary, k=4)["predicted"].tolist() == ["pike"]


def test_a_row_with_no_prediction_is_not_scored():
    rows = knn.read_new_rows(FISH, b"mass,length,kind\n1,10,dace\n,,pike\n")
    assert knn.predict(MODEL, rows, 1).score(rows.y) == (1.0, 1)


ASKERS = {
    "predict": lambda X: knn.predict(MODEL, X, 1).to_frame()["predicted"][0],
    "explain_values": lambda X: knn.explain_values(MODEL, X, 1).predicted,
}


@pytest.mark.parametrize("ask", ASKERS.values(), ids=list(ASKERS))
def test_columns_match_by_name(ask):
    reordered = pd.DataFrame({"length": [10], "id": [500], "mass": [30]})
    assert ask(np.array([[10, 30]])) == ask(csr_array([[10, 30]])) == "pike"
    assert ask(reordered.assign(mass=1)) == ask(reordered.assign(mass=1).iloc[0]) == "dace"
    assert ask(reordered.assign(mass=1, length=33)) == "pike"


@pytest.mark.parametrize("ask", ASKERS.values(), ids=list(ASKERS))
@pytest.mark.parametrize(
    "X",
    [[[1, 2, 3]], [[1]], csr_array([[1, 2, 3]]), pd.DataFrame({"mass": [1]}), pd.DataFrame({"a": [1], "b": [2]}), "x"],
)
def test_rows_that_do_not_match_are_refused(ask, X):
    with pytest.raises(knn.KnnError):
        ask(X)


def test_names_that_a_headerless_dataset_lacks_are_not_paired_in_silence():
    model = knn.final_model(knn.load_dataset(b"1.5,110,a\n2.5,130,b\n3.5,150,a\n"))
    with pytest.raises(knn.KnnError, match="column 1"):
        knn.predict(model, pd.DataFrame({"mass": [120], "length": [2.5]}))


def test_one_explanation_is_of_one_row():
    with pytest.raises(knn.KnnError, match="one row"):
        knn.explain_values(MODEL, FISH.X[:2], 1)
