"""What maps and the inspector show, and what they keep back."""

import json
import struct
import zlib
from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score

import knn_core as knn
from knn_core.maps import unfolded_view
from knn_core.maps.sketch import Sketch
from knn_ui.parts.map import maps
from knn_ui.session.lab import Lab
from knn_ui.session.settings import Settings
from knn_ui.session.state import Pick
from knn_ui.viewer import component
from tests import oracles
from tests.ui.driving import go, open_page, run, table, text, visit


def lab_of(data, **settings):
    return Lab(knn.load_sample(data) if isinstance(data, str) else data, Settings().set(**settings))


def content_of(panel):
    raw = zlib.decompress(panel.picture.blob)
    return json.loads(raw[4 : 4 + struct.unpack("<I", raw[:4])[0]])


def sent(test):
    """What the page gave its viewer."""
    return json.loads(test.get("bidi_component")[0].proto.json)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("look", [{"view": "features", "x": "x1", "y": "x1"}, {"view": "lda"}, {"view": "unfolded"}])
def test_nothing_sent_with_a_map_depends_on_a_test_target_until_the_reveal(task, look):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, 3)), rng.integers(0, 3, 80)
    lab = lab_of(knn.Dataset.from_arrays(X, y, task=task), stratify=False, **look)
    other = np.where(np.isin(np.arange(80), lab.split.test), (y + 1) % 3, y)
    panels = [maps.panel(each) for each in (lab, replace(lab, data=knn.Dataset.from_arrays(X, other, task=task)))]
    assert panels[0].picture.blob == panels[1].picture.blob
    for reveal in (False, True):
        first, second = (component.describe([panel], [""], 5, reveal=reveal) for panel in panels)
        assert (first == second) != reveal


@pytest.mark.parametrize("query", [{"data": "wine"}, {"data": "diabetes", "view": "features", "x": "bmi", "y": "bmi"}])
def test_a_clicked_test_row_keeps_its_target_until_the_reveal(query):
    test = open_page("boundary", **query)
    data = visit(test).loaded.data
    row = int(knn.split_rows(data).test[0])
    visit(test).picks["map"] = Pick(row, (0, 0), data.digest)
    assert f"test row whose {data.target} is hidden" in text(run(test))
    own, panel = table(test, "The neighbours, nearest first").iloc[0], sent(test)["panels"][0]
    assert own[data.target] == "–" and float(own[data.features[0]]) == data.X[row, 0]
    assert panel["revealed"] is None and (data.classes or panel["links"]["from"][1] == 0)
    target = data.classes[data.y[row]] if data.classes else f"{data.y[row]:g}"
    assert f"test row whose {data.target} is {target}." in text(go(test, "boundary", reveal=True))


def test_what_if_starts_at_the_same_answer_and_leaves_the_row_out():
    test = open_page("boundary", data="penguins")
    data = visit(test).loaded.data
    row = int(knn.split_rows(data).train[0])
    visit(test).picks["map"] = Pick(row, (0, 0), data.digest)
    test.session_state["what_if"] = True
    same = table(run(test), "The neighbours for these values")
    assert same[1:].equals(table(test, "The neighbours, nearest first")[1:])
    mass = next(field for field in test.number_input if "mass" in field.label)
    assert mass.label == "body_mass_g" and mass.step >= 1
    mass.set_value(mass.value + 1)
    test.session_state["what_if"] = True
    changed = table(run(test), "The neighbours for these values")
    assert not changed.equals(same) and str(data.lines[row]) not in changed.line.tolist()


def test_each_map_has_the_score_of_the_model_that_it_shows(wine):
    X, _, y, _ = oracles.split(wine)
    for refit, steps in ((False, ()), (True, (PCA(2),))):
        theirs = cross_val_score(oracles.pipeline(wine, knn.ModelSpec(), 7, *steps), X, y).mean()
        assert maps.panel(lab_of(wine, view="pca", refit=refit)).score.held_out[6] == pytest.approx(theirs)


def test_agreement_counts_the_rows_that_are_drawn_and_is_absent_from_a_whole_model():
    content = content_of(maps.panel(lab_of("digits", view="pca")))
    drawn, ringed = len(content["test"]["spots"]), len(content["rings"][4])
    assert 0 < ringed < drawn < 540 and f"For {drawn - ringed} of the {drawn} test rows drawn" in content["trust"][4]
    assert content_of(maps.panel(lab_of("moons")))["trust"] == []


@pytest.mark.parametrize("view", ["pca", "lda", "unfolded"])
def test_maps_side_by_side_share_one_surface(view):
    lab = lab_of("penguins", view=view)
    others = maps.noisy_panel(lab, "junk_columns", 10), maps.panel(lab.set(learn="weights"), on=lab)
    first = content_of(maps.panel(lab))
    for other in map(content_of, (*others, maps.linear_panel(lab))):
        assert (other["axes"], other["train"]) == (first["axes"], first["train"])


def test_the_sketchpad_turns_from_classes_to_a_curve_and_back():
    test = open_page("boundary", boundary="sketch")
    for sketch, task in ((Sketch.wave(), "regression"), (Sketch.like(knn.load_sample("moons")), "classification")) * 2:
        test.get("menu_button")[0].click("A wave (an amount)" if sketch.is_curve else "Moons")
        assert visit(run(test)).loaded.data.task == task
        assert sent(test)["panels"][0]["score"]["name"] == ("RMSE" if sketch.is_curve else "Accuracy")


@pytest.mark.parametrize(("shape", "features"), [("two_gaussians", 2), ("two_gaussians", 4), ("wave", 1)])
def test_every_draw_has_the_same_axes_and_the_truth_dashed(shape, features):
    draws = [knn.simulate(shape, rows=100, features=features, seed=seed) for seed in (0, 1)]
    first, second = (content_of(maps.panel(lab_of(data))) for data in draws)
    assert first["axes"] == second["axes"] and first["train"] != second["train"]
    assert first["guides"][-1]["dashed"]
    if shape == "wave":
        across, up = (
            np.array(first["guides"][-1]["points"]) @ np.diag([axis["high"] - axis["low"] for axis in first["axes"]])
        ).T
        np.testing.assert_allclose(up + first["axes"][1]["low"], draws[0].truth.predict(across[:, None]), atol=1e-3)


def test_the_inspector_shows_digits_as_pictures():
    test = open_page("boundary", data="digits", view="pca")
    visit(test).picks["map"] = Pick(3, (0, 0), visit(test).loaded.data.digest)
    assert sum(each.proto.body.count("<img") for each in run(test).get("html")) == 1 + 5


def test_long_categories_are_shortened_on_an_axis_and_stay_different():
    rows = [f"the customer says that the delivery was {('slow', 'late')[i % 2]},{i},{'abb'[i % 3]}" for i in range(30)]
    data = knn.load_dataset("\n".join(["remark,x,class", *rows]).encode())
    bands = content_of(maps.panel(lab_of(data, view="features", x="remark", y="remark")))["axes"][0]["bands"]
    assert [band[-4:] for band in bands] == ["late", "slow"] and max(map(len, bands)) < 20


def test_the_sheet_of_very_large_data_draws_fewer_rows_and_still_shows_the_whole_model(monkeypatch):
    monkeypatch.setattr(unfolded_view, "_LARGE_CELLS", 1000)
    lab = lab_of("digits", view="unfolded", seed=17)
    shown = maps.panel(lab, scored=False)
    picture, view = shown.picture, shown.picture.painter.view
    assert picture.train_rows.tolist() == lab.split.train[:600].tolist() == view.rows[:600].tolist()
    assert "holds 1,257 training rows; only a sample of 600" in " ".join(maps.how_to_read(shown))
    under = picture.painter.cells_at(view.place_rows(picture.test_rows), np.array([5]))[:, 0]
    np.testing.assert_array_equal(picture.painter.cells.predicted(under), lab.evaluation().predictions[:300])
