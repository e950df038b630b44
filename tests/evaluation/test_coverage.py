"""Intervals and margins count independent units, and so hold the truth about 95 times in 100."""

import numpy as np
import pytest

import knn_core as knn
from benchmarks import coverage

CASES = ("Every row three times", "60 subjects of 1 to 40 rows")


def test_intervals_and_margins_cover_the_truth(monkeypatch):
    """A hundred draws put each share only within five points; `python -m benchmarks coverage` takes more."""
    monkeypatch.setattr(coverage, "FRESH_UNITS", 1000)
    shares = []
    for case in CASES:
        shares += coverage.interval_coverage(case, ("accuracy",), 100, amount=False)
        shares += coverage.interval_coverage(case, ("rmse",), 100, amount=True)
        assert coverage.margin_coverage(case, 40) >= 0.92
    assert 0.92 <= np.mean(shares) < 0.99 and min(shares) > 0.88


@pytest.mark.parametrize("case", CASES)
def test_a_difference_that_is_only_noise_is_seldom_called_clear(case):
    """The features share one scale already, so scaling them is neither better nor worse."""
    clear = []
    for seed in range(40):
        data = coverage.drawn(case, seed, amount=False)
        sweeps = (knn.sweep_k(data, knn.ModelSpec(scaling=each), k_max=5) for each in ("standard", "minmax"))
        clear.append(knn.Comparison(*sweeps, 5).is_clear)
    assert np.mean(clear) <= 0.08
