import random
import re
from pathlib import Path

import pytest

from knn_core.data import Choices
from knn_ui.session import identity, links
from knn_ui.session.links import Link
from knn_ui.session.settings import OPTIONS, Settings
from knn_ui.session.sources import Source
from tests.ui.driving import open_page, text, visit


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
    assert "240 rows" in text(open_page("data", data="file:bugs.csv"))
    for name in ("../private.csv", tmp_path / "private.csv", "shortcut.csv"):
        assert "178 rows" in text(open_page("data", data=f"file:{name}"))


def test_every_name_in_a_link_is_documented():
    documented = set(re.findall(r"`(\w+)`", (Path(__file__).parents[2] / "docs/links.md").read_text("utf-8")))
    assert {name for name, option in OPTIONS.items() if option.page != "sketchpad"} <= documented
