"""Release 2.0.0 saved apples.knnlab, from made-up data. It must open in every later release: never save it anew."""

from pathlib import Path

import knn_core as knn
from tests.ui.driving import go, open_page, text, upload, visit

KEPT = Path(__file__).with_name("apples.knnlab")


def test_it_gives_the_figures_that_it_was_saved_with():
    project = knn.open_project(KEPT)
    data = project.dataset()
    assert (data.features, data.subject, data.schema["sugar"].n_gaps) == (("weight", "sugar", "firmness"), "tree", 2)
    sweep = knn.sweep_k(data, project.spec, project.plan, measure=project.measure)
    test = knn.evaluate(data, project.spec, project.plan, k=project.k)
    assert (round(sweep.score_at(project.k), 4), round(test.score(project.measure), 4)) == (0.8104, 0.8)


def test_the_app_opens_all_of_it():
    test = upload(open_page("data"), KEPT.name, KEPT.read_bytes())
    assert not test.error and "not valid" not in text(test)
    assert "80.0%" in text(go(test, "verdict", verdict="verdict"))
    tab = visit(test)
    assert ([attempt.name for attempt in tab.work.attempts], tab.work.looks) == (["Plain"], 1)
    assert (tab.new_rows.name, tab.row, len(tab.owner.sketch.points)) == ("new apples.csv", {"weight": "171.5"}, 2)
