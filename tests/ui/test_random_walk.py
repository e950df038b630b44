"""A seeded walk over pages, controls and datasets."""

import random
import re

import pytest

from knn_ui.jobs import cache
from knn_ui.session import loading, replay
from knn_ui.session.settings import OPTIONS, Settings
from knn_ui.session.sources import Source
from tests.ui.driving import (
    TABS,
    call,
    go,
    open_page,
    page_of,
    reload,
    run,
    saved_project,
    shared_link,
    text,
    upload,
    visit,
)

AWKWARD = {
    "one feature.csv": "size,class\n" + "".join(f"{i * 7 % 23},{'ab'[i % 3 > 0]}\n" for i in range(40)),
    "words.csv": "colour,shape,class\n"
    + "".join(f"{'rgb?'[i % 4]},{'xyz'[i % 3]},{'ab'[i % 5 > 2]}\n" for i in range(60)),
    "six rows.csv": "a,b,class\n1.5,2,x\n2.5,,x\n3.1,7,y\n4.2,1,y\n0.3,9,z\n8.8,3,x\n",
    "amounts.csv": "size,town,target\n" + "".join(f"{i * 7 % 23},{'uvw'[i % 3]},{i * 37 % 101}.5\n" for i in range(50)),
    "visits.csv": "patient,dose,age,class\n"
    + "".join(f"p{i // 5},{i * 7 % 23 / 9:.2f},{i // 5 * 13 % 41},{'ab'[i // 5 % 3 > 0]}\n" for i in range(100)),
}
SHARED = ["wine", "penguins", "iris", "moons", "diabetes", "two_gaussians", "wave"]
NUMBERS = {"k": [1, 2, 7, 60, 400], "keep": [1, 3, 99], "folds": [2, 7], "seed": [1, 2], "test_share": [0.05, 0.5, 0.9]}
MENUS = {name: list(option.choices) for name, option in OPTIONS.items() if option.choices}
MENUS |= {name: [True, False] for name in OPTIONS if isinstance(Settings().get(name), bool)}
MENUS |= NUMBERS | {"scheme": ["kfold"] * 6 + ["repeated"], "learn": ["none"] * 4 + ["weights"], "cutoff": [None, 0.3]}


def step(test, rng):
    page, action = rng.choice(list(TABS)), rng.random()
    if action < 0.2:
        name = rng.choice(list(AWKWARD))
        upload(go(test, "data"), name, AWKWARD[name].encode())
    elif action < 0.4:
        call(test, loading.pick, Source(rng.choice(SHARED)))
    elif action < 0.5 and len((data := visit(test).loaded.data).features) > 1:
        call(test, loading.choose, data.choices.with_use(rng.choice(data.features), False))
    elif action < 0.7 and (buttons := [button for button in test.main.button if not button.disabled]):
        rng.choice(buttons).click()
        run(test)
    visit(test).failure = None
    changes = {name: rng.choice(MENUS[name]) for name in rng.sample(list(MENUS), 3)}
    for panel in ("model_settings", "split_settings", "what_if"):
        test.session_state[panel] = rng.random() < 0.5
    go(test, page, **(changes | rng.choice(TABS[page])))
    test.session_state["what_if"] = False
    run(test)  # without notices, which are shown once, and without the form that no address holds


def figures(test):
    """Words may differ, since a guess is a choice in links and projects."""
    charts = [chart.proto.spec for chart in test.get("plotly_chart")]
    tables = [table.proto.body for table in test.main.get("html") if "<table" in table.proto.body]
    maps = [re.findall(r"media/\w+", each.proto.json) for each in test.get("bidi_component")]
    return re.findall(r"\d[\d.,]*\d|\d", text(test) + "".join(tables)), charts, maps, len(test.error)


@pytest.mark.parametrize("seed", range(2))
def test_a_reload_a_link_and_a_project_give_the_same_figures_at_every_step(seed, monkeypatch):
    monkeypatch.setattr("timeit.repeat", lambda *_, **__: [0.001])  # the one figure that is measured anew
    rng, test = random.Random(seed), open_page("data")
    for _ in range(16):
        step(test, rng)
        shown, page, tab = figures(test), page_of(test), visit(test)
        assert "nan" not in re.findall(r"\w+", text(test))
        assert figures(reload(test)) == shown, test.query_params
        if not tab.source.is_private:
            # Attempts and looks at the test rows belong to a browser, and not to a link.
            has_more = tab.work.attempts or tab.work.looks > tab.settings.reveal
            linked = open_page(page, browser=test if has_more else None, **shared_link(test))
            assert figures(linked) == shown, test.query_params
        saved = saved_project(test)
        with monkeypatch.context() as another_server:  # its empty caches also show up a stale result
            another_server.setattr(cache, "_shared", cache.Store(100 * cache.MB))
            another_server.setattr(cache, "_private", cache.Store(100 * cache.MB))
            another_server.setattr(replay, "_kept", cache.Store(0))
            room = open_page("data", data="upload", projector=int(tab.settings.projector))
            opened = go(upload(room, "saved.knnlab", saved), page)
            assert figures(opened) == shown, test.query_params
