"""How often a 95% interval or margin holds the truth, where rows depend on each other."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import knn_core as knn
from benchmarks.timing import heading, row
from knn_core.data import Rows
from knn_core.data.dependence import Dependence
from knn_core.evaluation.uncertainty import sampling_margin
from knn_core.tasks import MeasureName

K = 5
FRESH_UNITS = 2000
Draw = Callable[[np.random.Generator, int], np.ndarray]

# For each case: its units, their sizes, and how far a unit's rows lie apart.
CASES: dict[str, tuple[int, Draw, float]] = {
    "Every row three times": (200, lambda rng, n: np.full(n, 3), 0.0),
    "60 subjects of 8 rows": (60, lambda rng, n: np.full(n, 8), 0.3),
    "20 subjects of 15 rows": (20, lambda rng, n: np.full(n, 15), 0.3),
    "60 subjects of 1 to 40 rows": (60, lambda rng, n: rng.geometric(0.12, n).clip(1, 40), 0.3),
}


def drawn(case: str, seed: int, *, amount: bool, units: int | None = None) -> Rows:
    """A unit's rows share their target, and lie about one point."""
    count, sizes, apart = CASES[case]
    rng, count = np.random.default_rng(seed), units or count
    who, centres = np.repeat(np.arange(count), sizes(rng, count)), rng.normal(size=(count, 3))
    signal = (centres[:, 0] + 0.8 * rng.normal(size=count))[who]
    rows = Rows(
        X=centres[who] + apart * rng.normal(size=(len(who), 3)),
        y=signal if amount else (signal > 0).astype(np.int64),
        features=("a", "b", "c"),
        categories=(None,) * 3,
        target="y",
        classes=() if amount else ("no", "yes"),
        lines=np.arange(len(who)),
    )
    return replace(rows, subjects=who, dependence=Dependence("subjects")) if apart else replace(rows, groups=who)


def interval_coverage(case: str, measures: tuple[MeasureName, ...], draws: int, *, amount: bool) -> list[float]:
    """The truth is the same model's score on many fresh units."""
    fresh, held = drawn(case, 10**6, amount=amount, units=FRESH_UNITS), []
    for seed in range(draws):
        data = drawn(case, seed, amount=amount)
        tested = knn.evaluate(data, plan=knn.SplitPlan(seed=seed), k=K)
        X, y = (np.concatenate([ours[tested.split.train], new]) for ours, new in ((data.X, fresh.X), (data.y, fresh.y)))
        is_fresh = np.arange(len(y)) >= len(tested.split.train)
        both = replace(fresh, X=X, y=y, lines=np.arange(len(y)), groups=None, subjects=None, tested=is_fresh)
        truth = knn.evaluate(both, plan=knn.SplitPlan(by="rows"), k=K)
        ends = [tested.interval_of(measure) for measure in measures]
        held.append([low <= truth.score(each) <= high for each, (low, high) in zip(measures, ends, strict=True)])
    return list(np.mean(held, axis=0))


def margin_coverage(case: str, draws: int) -> float:
    """The truth is the cross-validated accuracy with every row scored."""
    data, held = drawn(case, 0, amount=False, units=5 * CASES[case][0]), []
    for seed in range(draws):
        whole, rough = (knn.sweep_k(data, plan=knn.SplitPlan(seed=seed, max_scored=n), k_max=K) for n in (None, 200))
        held.append(abs(whole.score_at(K) - rough.score_at(K)) <= sampling_margin(200, whole.rows_scored))
    return float(np.mean(held))


def main(draws: int = 300) -> None:
    columns = "Accuracy", "Balanced accuracy", "RMSE", "R²", "An estimate's margin"
    heading(f"Coverage of 95% intervals, over {draws} datasets", "Rows", *columns)
    for case in CASES:
        shares = interval_coverage(case, ("accuracy", "balanced_accuracy"), draws, amount=False)
        shares += [*interval_coverage(case, ("rmse", "r2"), draws, amount=True), margin_coverage(case, draws)]
        row(case, *(f"{share:.1%}" for share in shares))
