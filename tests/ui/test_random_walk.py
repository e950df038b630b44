"""A seeded walk over pages, controls and datasets."""

import random
import re

import pytest

from knn_ui.jobs import cache
from knn_ui.session.settings import OPTIONS
from tests.ui.driving import TABS, go, open_page, run, text, upload, visit

AWKWARD = {
    "one feature.csv": "size,class\n" + "".join(f"{i * 7 % 23},{'ab'[i % 3 > 0]}\n" for i in range(40)),
    "words.csv": "colour,shape,class\n"
    + "".join(f"{'rgb?'[i % 4]},{'xyz'[i % 3]},{'ab'[i % 5 > 2]}\n" for i in range(60)),
    "six rows.csv": "a,b,class\n1.5,2,x\n2.5,,x\n3.1,7,y\n4.2,1,y\n0.3,9,z\n8.8,3,x\n",
}
NUMBERS = {"k": [1, 2, 7, 60, 400], "keep": [1, 3, 99], "folds": [2, 7], "seed": [1, 2], "test_share": [0.05, 0.5, 0.9]}


def step(test, rng):
    page, action = rng.choice(list(TABS)), rng.random()
    if action < 0.15:
        name = rng.choice(list(AWKWARD))
        upload(go(test, "data"), name, AWKWARD[name].encode())
    elif action < 0.3:
        test.sidebar.selectbox[0].select(rng.choice(["wine", "penguins", "iris", "moons"]))
        run(test)
    elif action < 0.45 and (buttons := [button for button in test.main.button if not button.disabled]):
        rng.choice(buttons).click()
        run(test)
    menus = {name: list(option.choices) for name, option in OPTIONS.items() if option.choices}
    menus |= NUMBERS | dict.fromkeys(("reveal", "refit", "projector", "stratify"), (True, False))
    menus |= {"scheme": ["kfold"] * 6 + ["repeated"]}
    changes = {name: rng.choice(menus[name]) for name in rng.sample(list(menus), 3)}
    for panel in ("model_settings", "split_settings", "share", "what_if"):
        test.session_state[panel] = rng.random() < 0.5
    go(test, page, **(changes | rng.choice(TABS[page])))


def everything_shown(test):
    charts = [chart.proto.spec for chart in test.get("plotly_chart")]
    return text(test), charts, [table.proto.body for table in test.get("html")]


@pytest.mark.parametrize("seed", range(4))
def test_no_exception_and_no_stale_result(seed, monkeypatch):
    rng, test = random.Random(seed), open_page("data")
    for _ in range(25):
        step(test, rng)
        shown = everything_shown(test)
        assert "nan" not in re.findall(r"\w+", shown[0])
        if visit(test).settings.verdict != "time":  # that one is measured anew
            with monkeypatch.context() as empty:
                empty.setattr(cache, "_shared", cache.Store(100 * cache.MB))
                empty.setattr(cache, "_private", cache.Store(100 * cache.MB))
                assert everything_shown(run(test)) == shown
