"""Choices stay put, and work outlives its tab."""

import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_core.data import ReadOptions
from knn_core.maps.sketch import Sketch
from knn_ui.parts.map import sketchpad
from knn_ui.session import loading, opening, owners, uploads
from knn_ui.session.sources import Source
from tests.ui.driving import call, click, go, open_page, reload, run, saved_project, shared_link, text, upload, visit


@pytest.fixture
def bugs(mixed_frame):
    return mixed_frame.rename(columns={"kind": "class"}).to_csv(index=False).encode()


@pytest.fixture
def set_up(bugs):
    """An upload with a column left out, and settings of its own."""
    return go(leave_out(upload(open_page("data"), "bugs.csv", bugs), "a"), "choose_k", k=9, scaling="robust")


def data_of(test):
    return visit(test).loaded.data


def leave_out(test, column):
    return call(test, loading.choose, data_of(test).choices.with_use(column, False))


def pick(test, key):
    return call(test, loading.pick, Source(key))


def read_with(test, **options):
    visit(test).wanted = replace(loading.source_in_hand(visit(test)), options=ReadOptions(**options))
    return run(test)


def give_new_rows(test, content):
    def take():
        visit(test).new_rows = uploads.hold(visit(test), "new.csv", content)

    return call(test, take)


def test_a_reload_and_a_second_tab_show_the_same_and_then_go_their_own_ways(set_up):
    second = reload(set_up)
    assert text(second) == text(set_up) and "a" not in data_of(second).features
    assert data_of(second) is data_of(set_up)
    pick(second, "iris")
    assert (data_of(run(set_up)).name, visit(set_up).settings.k) == ("bugs.csv", 9)


def test_an_address_tells_another_browser_nothing(set_up):
    visit(set_up).row["shade"] = "pale"
    go(set_up, "choose_k", x="shade")
    for query in (set_up.query_params, shared_link(set_up)):
        assert not [word for word in ("bugs", "shade", "pale", "class", "ignore") if word in str(query)]
        other = open_page("choose_k", **query)
        assert "someone else's upload" in text(other) and "bugs" not in text(other)
        assert visit(other).loaded is None and not other.get("plotly_chart")


def test_after_a_restart_the_file_is_named_and_gets_its_settings_back(set_up, bugs):
    before = text(set_up)
    del owners.owners[visit(set_up).secret]
    for tab in (run(set_up), reload(set_up)):
        assert "bugs.csv is no longer on the server" in text(tab) and not tab.get("plotly_chart")
    assert text(upload(tab, "bugs.csv", bugs)) == before


def test_leaving_out_a_column_never_changes_a_guessed_target():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=90), "u": rng.choice(["a", "b"], 90), "w": rng.choice(["c", "d"], 90)})
    test = upload(open_page("data"), "two.csv", frame.to_csv(index=False).encode())
    guessed = data_of(test).target
    other = ({"u", "w"} - {guessed}).pop()
    for tab in (leave_out(test, other), reload(test)):
        assert (data_of(tab).target, data_of(tab).features) == (guessed, ("x",))
    assert other in data_of(call(test, loading.undo)).features


def test_another_reading_keeps_the_choices_and_can_be_undone(set_up):
    call(set_up, loading.choose, data_of(set_up).choices.with_target("shade"))
    before = data_of(set_up).target, data_of(set_up).features
    read_with(set_up, separator=",")
    assert (data_of(set_up).target, data_of(set_up).features) == before
    assert "there is no column" in text(read_with(go(set_up, "data"), header_line=3))
    call(set_up, loading.undo)
    assert (data_of(set_up).target, data_of(set_up).features) == before


def test_reset_keeps_the_data_its_choices_and_the_new_rows(set_up, bugs):
    give_new_rows(set_up, bugs[:500])
    now = visit(click(set_up, "Reset"))
    assert (now.settings.k, now.settings.spec) == (5, knn.ModelSpec())
    assert (now.loaded.data.name, now.new_rows.content) == ("bugs.csv", bugs[:500])
    assert "a" not in now.loaded.data.features


def test_each_dataset_is_found_as_it_was_left():
    test = go(leave_out(open_page("data", data="penguins"), "island"), "data", k=9, reveal=True)
    go(pick(test, "iris"), "data", k=3)
    assert not visit(test).settings.reveal
    for tab in (pick(test, "penguins"), pick(open_page("data", browser=test), "penguins")):
        assert "island" not in data_of(tab).features
        assert (visit(tab).settings.k, visit(tab).settings.reveal) == (9, True)


def test_a_typed_row_outlives_its_tab_and_is_in_the_link():
    test = open_page("predict", data="iris")
    untouched, field = text(test), test.main.number_input[2]
    field.set_value(1.25)
    typed = text(run(test))
    assert typed != untouched
    go(go(test, "predict", predict="file"), "predict", predict="row")
    for tab in (test, reload(test), open_page("predict", **shared_link(test))):
        assert (tab.main.number_input[2].value, text(tab)) == (1.25, typed)


def test_a_full_run_is_in_the_link_until_the_model_changes():
    test = open_page("choose_k")
    visit(test).exact.add("sweep")
    assert visit(open_page("choose_k", **shared_link(test))).exact == {"sweep"}
    assert "exact" not in go(test, "choose_k", scaling="none").query_params


def test_the_pad_says_whether_the_sketch_is_the_dataset():
    claim = "the sketch is the dataset"
    test = call(open_page("boundary", boundary="sketch"), sketchpad._keep, Sketch.like(knn.load_sample("moons")))

    def picture():
        return test.get("bidi_component")[0].proto.json

    drawn = picture()
    assert claim in text(click(test, "Reset")) and claim in text(reload(test))
    assert data_of(leave_out(test, "x")).features == ("y",) and picture() == drawn
    assert claim not in text(pick(test, "penguins")) and picture() == drawn
    assert claim in text(click(test, "Use the sketch on every page"))


def test_a_sketch_can_be_drawn_from_nothing_and_taken_back():
    test, sketch = open_page("boundary", boundary="sketch"), Sketch()
    for point in ((1, 1, "A"), (5, 5, "B"), (2, 1, "A"), (6, 4, "B")):
        call(test, sketchpad._keep, sketch := sketch.add(*point))
        assert test.get("bidi_component") and not test.error
    while sketch.previous:
        call(test, sketchpad._keep, sketch := sketch.undo())
        assert test.get("bidi_component") and not test.error


def test_a_file_that_the_teacher_saves_again_is_announced(tmp_path, monkeypatch, mixed_frame):
    monkeypatch.setenv("KNN_LAB_DATA", str(tmp_path))
    mixed_frame.to_csv(path := tmp_path / "bugs.csv", index=False)
    test = open_page("data", data="file:bugs.csv", target="kind")
    mixed_frame.head(100).to_csv(path, index=False)
    os.utime(path, (1, 1))
    assert "saved again" in text(run(test)) and data_of(test).n_rows == 100
    path.unlink()
    assert "bugs.csv is not offered" in text(run(test))


def test_a_failed_upload_is_named_on_other_pages(set_up):
    upload(go(set_up, "data"), "bad.csv", b"a,b\n")
    assert "bad.csv could not be used, so this page shows bugs.csv" in text(go(set_up, "choose_k"))


def test_attempts_are_pinned_restored_and_removed(set_up):
    tab, before = visit(set_up), text(set_up)
    tab.work.pin(first := opening.attempt(tab, "first"))
    go(leave_out(set_up, "b"), "choose_k", k=3, scaling="none")
    assert text(set_up) != before and visit(reload(set_up)).work.attempts == (first,)
    assert text(call(set_up, loading.restore, first)) == before
    assert "b" not in data_of(call(set_up, loading.undo)).features
    tab.work.unpin(first)
    assert not tab.work.attempts


def test_each_set_up_that_meets_the_test_rows_is_one_look():
    test = open_page("data")
    looks = [visit(go(test, "data", k=k, reveal=seen)).work.looks for k, seen in ((3, False), (3, True), (4, True))]
    assert looks == [0, 1, 2]
    assert visit(reload(go(test, "data", k=3))).work.looks == 2
    assert visit(upload(open_page("data"), "wine.knnlab", saved_project(test))).work.looks == 2


def test_a_project_carries_all_the_work_to_another_browser(set_up, bugs):
    tab = visit(give_new_rows(set_up, bugs[:500]))
    tab.owner.sketch, tab.row["b"] = Sketch().add(1, 2, "A"), "3.5"
    tab.work.pin(opening.attempt(tab, "first"))
    saved = saved_project(go(set_up, "choose_k", reveal=True, noise="maps"))
    opened = go(upload(open_page("data"), "bugs.knnlab", saved), "choose_k")
    there = visit(opened)
    assert text(opened) == text(set_up) and there.settings == tab.settings
    assert (there.work.attempts, there.owner.sketch, there.row) == (tab.work.attempts, tab.owner.sketch, tab.row)
    assert (there.loaded.source.content, there.new_rows.content) == (bugs, bugs[:500])


def test_a_damaged_project_changes_nothing(set_up):
    saved, address = saved_project(set_up), dict(set_up.query_params)
    upload(go(set_up, "data"), "cut.knnlab", saved[: len(saved) // 2])
    assert "cut.knnlab could not be used. This project file is damaged" in text(set_up)
    assert dict(set_up.query_params) == address


def test_a_teachers_project_opens_as_it_was_saved_and_saves_with_its_data(set_up, tmp_path, monkeypatch):
    monkeypatch.setenv("KNN_LAB_DATA", str(tmp_path))
    (tmp_path / "week1.knnlab").write_bytes(saved_project(set_up))
    student = open_page("choose_k", data="file:week1.knnlab")
    for tab in (student, pick(open_page("choose_k", k=2), "file:week1.knnlab")):
        assert (data_of(tab).digest, visit(tab).settings) == (data_of(set_up).digest, visit(set_up).settings)
    go(leave_out(student, "b"), "choose_k", k=5)
    for tab in (reload(student), open_page("choose_k", **shared_link(student))):
        assert text(tab) == text(student)
    assert knn.open_project(saved_project(student)).dataset().features == ("c", "d", "shade")


def test_a_split_that_cannot_be_made_leaves_its_controls_and_reset():
    test = open_page("choose_k", by="subjects")
    assert test.main.error and test.sidebar.selectbox(key="by").value == "subjects"
    assert not click(test, "Reset").error


def dependent_rows(with_ids):
    """Runs of ten rows share a class, and a value of `trait`."""
    rng, run_of = np.random.default_rng(0), np.arange(600) // 10
    frame = pd.DataFrame({"noise": rng.normal(0, 1, 600) * rng.choice([0.01, 9], 600, p=[0.99, 0.01])})
    for name in ("trait", "other_trait"):
        frame[name] = rng.normal(size=60)[run_of] + rng.normal(0, 0.01, 600)
    frame["class"] = rng.choice(["a", "b"], 60)[run_of]
    frame = frame.assign(code=[f"q{each}" for each in run_of]).sample(frac=1, random_state=0) if with_ids else frame
    return frame.round(4).to_csv(index=False).encode()


@pytest.mark.parametrize("by", ["subjects", "blocks"])
def test_a_split_that_was_found_outlasts_the_columns_that_showed_it(by):
    test = upload(open_page("data"), "runs.csv", dependent_rows(by == "subjects"))
    assert data_of(test).dependence.by == by
    leave_out(leave_out(test, "trait"), "other_trait")
    for tab in (test, reload(test)):
        assert knn.split_rows(data_of(tab), visit(tab).settings.plan).by == by
