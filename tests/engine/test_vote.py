import numpy as np
import pytest

import knn_core as knn
from knn_core.engine import reference
from knn_core.tasks import Classification


def votes(values, labels, query, k, **settings):
    found = knn.nearest(np.array(values)[:, None], [[query]], k)
    return Classification(knn.ModelSpec(**settings), 3).answer(found, np.array(labels), k)


def test_exact_matches_vote_alone_and_equally():
    result = votes([0, 0, 0, 1], [0, 1, 1, 0], 0, 4, weights="distance")
    assert (result.predicted[0], result.shares[0], result.tied[0]) == (1, pytest.approx(2 / 3), False)


@pytest.mark.parametrize(("rule", "winner"), [("first", 0), ("nearest", 1)])
def test_a_tie_is_shown_and_broken_by_the_rule(rule, winner):
    result = votes([0, 10], [0, 1], 9, 2, ties=rule)
    assert (result.predicted[0], result.tied[0], result.shares[0]) == (winner, True, 0.5)


def test_the_nearest_rule_passes_over_a_class_that_is_not_tied():
    assert votes([1, 2, 3, 4, 5], [0, 2, 1, 1, 2], 0, 5, ties="nearest").predicted[0] == 2


@pytest.mark.parametrize("seed", range(8))
def test_one_search_gives_the_reference_answer_for_every_k(seed):
    rng = np.random.default_rng(seed)
    train, queries = rng.integers(0, 4, (2, 60, 3)).astype(float)
    labels, truth = rng.integers(0, 4, (2, 60))
    found = knn.nearest(train, queries, 60)
    task = Classification(knn.ModelSpec(), 4)
    counts = task.tally_every_k(found, labels, truth, task.measure())
    for k in (1, 2, 3, 6, 17, 60):
        expected, result = reference.predict(train, labels, queries, k), task.answer(found, labels, k)
        np.testing.assert_array_equal(result.predicted, expected)
        tallies = np.sort([np.bincount(labels[rows[:k]], minlength=4) for rows in found.indices])
        np.testing.assert_array_equal(result.tied, tallies[:, -1] == tallies[:, -2])
        assert counts.right[k - 1].sum() == (expected == truth).sum()
        assert counts.tied[k - 1] == result.tied.sum()
