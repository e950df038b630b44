import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_core.data import Choices
from knn_core.loading.simulation import Simulation
from knn_ui.session import identity, links, loading
from knn_ui.session.links import Link
from knn_ui.session.released_links import ALIASES, page_today
from knn_ui.session.settings import OPTIONS, Settings
from knn_ui.session.sources import Source
from tests.ui.driving import (
    call,
    click,
    go,
    open_page,
    page_of,
    reload,
    saved_project,
    shared_link,
    text,
    upload,
    visit,
)


@pytest.mark.parametrize("seed", range(10))
def test_settings_make_the_round_trip(seed):
    rng = random.Random(seed)
    names = [name for name, option in OPTIONS.items() if option.page in (None, "boundary")]
    values = {n: rng.choice(list(OPTIONS[n].choices or OPTIONS[n].bounds or ["a=&b"])) for n in names}
    flags = {name: rng.random() < 0.5 for name in names if isinstance(Settings().get(name), bool)}
    settings = Settings().set(**(values | flags))
    choices = Choices("sex", ("a,b",), ("year",), (("c", "category"), ("d", "number")), (("e=f", "0"),), 3)
    source = Source("penguins", choices=choices)
    assert links.from_query(links.to_query(link := Link(source, links.in_full(settings, "boundary")))) == (link, [])


def test_an_upload_is_never_in_a_link():
    source = Source("upload", choices=Choices("secret"), name="secret.csv", content=b"secret")
    assert "secret" not in str(
        links.to_query(Link(source, {"x": "secret"}, row={"secret": "1"}), identity.new_secret())
    )


@pytest.mark.parametrize(
    "query",
    [{"k": "0"}, {"k": "x"}, {"p": "nan"}, {"metric": "![x](y)"}, {"data": "../etc"}, {"target": "nope"}, {"cut": "1"}],
)
def test_a_bad_value_falls_back_with_a_notice(query):
    test = open_page("lesson", seed=3, **query)
    assert "default" in text(test)
    assert (visit(test).settings, visit(test).loaded.source) == (Settings().set(seed=3), Source())


def test_a_link_reaches_the_teachers_files_and_nothing_else(tmp_path, monkeypatch, mixed_frame):
    (tmp_path / "class").mkdir()
    for path in ("class/bugs.csv", "private.csv"):
        mixed_frame.to_csv(tmp_path / path, index=False)
    (tmp_path / "class/shortcut.csv").symlink_to(tmp_path / "private.csv")
    monkeypatch.setenv("KNN_LAB_DATA", str(tmp_path / "class"))
    assert "240 rows" in text(open_page("data", data="file:bugs.csv", target="kind"))
    for name in ("../private.csv", tmp_path / "private.csv", "shortcut.csv"):
        test = open_page("data", data=f"file:{name}")
        assert "not offered" in text(test) and visit(test).loaded is None


def test_every_name_in_a_link_is_documented():
    documented = set(re.findall(r"`(\w+)`", (Path(__file__).parents[2] / "docs/links.md").read_text("utf-8")))
    assert {name for name, option in OPTIONS.items() if option.page != "sketchpad"} <= documented


@pytest.fixture
def rare_file(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"size": rng.normal(size=600).round(3), "class": rng.choice(["no", "yes"], 600, p=[0.9, 0.1])})
    frame.to_csv(tmp_path / "rare.csv", index=False)
    monkeypatch.setenv("KNN_LAB_DATA", str(tmp_path))
    return "file:rare.csv"


def test_a_dataset_opens_at_its_starting_point_but_for_what_was_chosen(rare_file):
    test = call(open_page("data", scaling="robust"), loading.pick, Source(rare_file))
    start, settings = knn.starting_point(visit(test).loaded.data), visit(test).settings
    assert (settings.k, settings.measure, settings.spec.balance) == (start.k, "balanced_accuracy", True)
    assert settings.spec.scaling == "robust" and visit(reload(test)).settings == settings
    assert visit(reload(go(test, "data", k=5, balance=False))).settings == settings.set(k=5, balance=False)
    assert visit(click(test, "Reset")).settings == settings.set(scaling="standard")
    assert visit(call(test, loading.pick, Source("diabetes"))).settings == Settings(measure="rmse")


def test_a_link_from_release_1_starts_as_it_did_then(rare_file):
    test = open_page("data", data=rare_file, seed=3)
    for tab in (test, reload(go(test, "data", seed=4))):
        settings = visit(tab).settings
        assert (settings.k, settings.measure, settings.spec.balance) == (5, "accuracy", False)


TABS_OF_RELEASE_1 = {
    "boundary": ("map", "side", "sketch"),
    "compare": ("scaling", "leak", "votes", "setup", "importance", "keep"),
    "noise": ("curve", "grid", "maps", "cause"),
    "verdict": ("classes", "shares", "wrong", "suspects", "time"),
    "predict": ("row", "file", "code", "report"),
}


@pytest.mark.parametrize(("page", "tab"), [(page, tab) for page, tabs in TABS_OF_RELEASE_1.items() for tab in tabs])
def test_each_tab_of_release_1_is_there_or_has_an_alias_that_is(page, tab):
    link, notices = links.from_query({page: [tab]})
    assert not notices and page_today(page, {page: [tab]}) in link.values
    assert link.values.get(page) == tab or (page, tab) in ALIASES


def test_a_tab_that_has_moved_to_another_page_is_followed_there():
    test = open_page("verdict", verdict="time", data="iris", k=3)
    assert (page_of(test), visit(test).settings.choose_k, visit(test).settings.k) == ("choose_k", "more", 3)


def test_simulated_data_travels_in_links_and_projects_and_keeps_its_settings():
    test = open_page("data", draw=4, rows=60, features=3, ignore="x3", data="rings", k=7, reveal=1)
    call(test, loading.resimulate, Simulation("rings", rows=80, noise=0.3, seed=5))
    expected = knn.simulate("rings", rows=80, noise=0.3, seed=5)
    opened = upload(open_page("data"), "rings.knnlab", saved_project(test))
    for tab in map(visit, (test, reload(test), open_page("data", **shared_link(test)), opened)):
        np.testing.assert_array_equal(tab.loaded.data.X, expected.X)
        assert tab.loaded.data.truth and (tab.settings.k, tab.settings.reveal) == (7, True)


def test_a_misspelt_name_gets_a_notice_and_a_foreign_one_none():
    _, notices = links.from_query({"sclaing": ["none"], "utm_source": ["mail"], "fbclid": ["1"], "v": ["2"]})
    assert len(notices) == 1 and "'sclaing'" in notices[0] and "'scaling'" in notices[0]
