"""Intervals and margins count independent units, and so hold the truth about 95 times in 100."""

import numpy as np
import pytest

import knn_core as knn
from benchmarks import coverage

CASES = ("Every row three times", "60 subjects of 1 to 40 rows")


@pytest.mark.parametrize("case", CASES)
def test_intervals_and_margins_cover_the_truth(case, monkeypatch):
    monkeypatch.setattr(coverage, "FRESH_UNITS", 1000)
    shares = coverage.interval_coverage(case, ("accuracy",), 100, amount=False)
    shares += coverage.interval_coverage(case, ("rmse",), 100, amount=True)
    assert 0.92 <= min(shares) < 1
    assert coverage.margin_coverage(case, 40) >= 0.92


@pytest.mark.parametrize("case", CASES)
def test_a_difference_that_is_only_noise_is_seldom_called_clear(case):
    """The features share one scale already, so scaling them is neither better nor worse."""
    clear = []
    for seed in range(40):
        data = coverage.drawn(case, seed, amount=False)
        sweeps = (knn.sweep_k(data, knn.ModelSpec(scaling=each), k_max=5) for each in ("standard", "minmax"))
        clear.append(knn.Comparison(*sweeps, 5).is_clear)
    assert np.mean(clear) <= 0.08
