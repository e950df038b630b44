import doctest
import re
from pathlib import Path

import knn_core as knn

ROOT = Path(__file__).parents[1]


def test_the_api_pages_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/python-api.md").read_text("utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "python-api", None, 0))
    assert results.failed == 0 and results.attempted > 20


def test_the_project_pages_example_runs():
    results = doctest.testfile(str(ROOT / "docs/project-file.md"), module_relative=False, encoding="utf-8")
    assert results.failed == 0 and results.attempted


def test_the_api_page_names_all_that_is_public():
    words = set(re.findall(r"\w+", (ROOT / "docs/python-api.md").read_text("utf-8")))
    assert set(knn.__all__) - words == set()


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|png))", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)
