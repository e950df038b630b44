"""Each sentence of Verdict and Compare, against its own numbers, on random data and settings."""

import re

import numpy as np
import pytest

import knn_core as knn
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.classes import by_class
from knn_core.evaluation.recommend import Recommendation
from knn_core.tasks import task_of
from knn_ui.wording import compare, verdict


def random_case(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([14, 40, 200]))
    X = rng.normal(size=(rows, 3)) * [1, 1, 50]
    leaning = rng.choice([0, 1, 30]) * X[:, 0] + rng.normal(size=rows)
    y = leaning if seed % 2 else np.searchsorted(np.quantile(leaning, [0.3, 0.6][: rng.integers(1, 3)]), leaning)
    data = knn.Dataset.from_arrays(X, y, task="regression" if seed % 2 else "classification")
    spec = knn.ModelSpec(scaling=rng.choice(["standard", "none"]), balance=bool(rng.integers(2)))
    return data, spec, task_of(data).measure(rng.choice(task_of(data).measures)), int(rng.integers(1, 6))


@pytest.mark.parametrize("seed", range(24))
def test_sentences_follow_their_numbers(seed):
    data, spec, measure, k = random_case(seed)
    by, sign = {"measure": measure.name}, 1 if measure.name not in ("rmse", "mae") else -1
    sweep, other, tested = knn.sweep_k(data, spec, **by), knn.sweep_k(data, **by), knn.evaluate(data, spec, k=k)
    rivals = {name: knn.score_rival(data, spec, rival=name, **by) for name in ("constant", "linear")}
    ours, guessing, said = sweep.score_at(k), rivals["constant"].best_score, []

    said.append(verdict.by_cv(sweep, k, Baselines(*rivals.values())))
    assert f"{measure.title} is {measure.format(ours)}" in said[-1]
    assert ("no better than" in said[-1]) == (sign * (ours - guessing) <= 1e-9)

    said.append(verdict.on_test(tested, measure))
    low, high = tested.interval_of(measure.name)
    assert (
        measure.format(tested.score(measure.name)) in said[-1]
        and low - 1e-9 <= tested.score(measure.name) <= high + 1e-9
    )

    pair = knn.Comparison(sweep, other, k)
    said.append(compare.comparison(pair, ("ours", "theirs")))
    lead = sign * (ours - other.score_at(k))
    assert ("clearly" in said[-1]) == (abs(lead) > pair.margin)
    assert said[-1].startswith(("Ours" if lead > 0 else "Theirs", "There is no"))

    pairs = {
        name: knn.Comparison(sweep, rival, k, 1) for name, rival in (rivals | {"forest": rivals["linear"]}).items()
    }
    said.append(" ".join(compare.right_tool(pairs, sweep.task.rivals)))
    assert ("better tool" in said[-1]) == (sign * (rivals["linear"].best_score - ours) > pairs["linear"].margin)

    grid = knn.setup_grid(data, spec, **by)
    best = Recommendation(*grid.ranking[0], None, grid)
    said.append(" ".join(compare.recommendation(best, knn.SplitPlan())))
    assert f"k = {best.k}." in said[-1] and measure.format(best.score) in said[-1]
    said.append(compare.worth_of_winning(measure, ours if seed % 2 else None))
    assert (measure.format(ours) if seed % 2 else "mostly luck") in said[-1]

    table = knn.permutation_importance(data, spec, k=k, **by).to_frame()
    said.append(compare.importance(table, measure))
    assert ("matters most" in said[-1]) == (table["drop"].max() > 5e-4)

    said.append(verdict.wrong_rows(tested, "the rows"))
    if data.classes:
        said += [verdict.found_by_class(tested, "the rows"), verdict.at_cutoff(tested, "the rows")]
        assert "all right" in said[-2] if tested.accuracy == 1 else f"{by_class(tested).recall.min():.1%}" in said[-2]
    assert not re.search(r"\bnan|inf\b|e\+|\b1 (test )?rows|-0\.0+\b", " ".join(said))
