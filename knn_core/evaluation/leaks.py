"""A leak that matters: picking features before the folds, on labels that are pure chance."""

from dataclasses import replace

import numpy as np

from knn_core.data.rows import Rows
from knn_core.evaluation.compare import Comparison
from knn_core.evaluation.features import best_features
from knn_core.evaluation.sweep import sweep_k
from knn_core.spec import K, ModelSpec
from knn_core.splits import SplitPlan

ROWS, FEATURES, KEPT = 124, 2000, 30


def selection_leak(seed: int = 0, k: int = K) -> Comparison:
    """Features picked once from all rows, against the same number picked inside each fold. Both should score 50%."""
    X, names = np.random.default_rng(seed).normal(size=(ROWS, FEATURES)), tuple(map(str, range(FEATURES)))
    coins, lines = np.arange(ROWS) % 2, np.arange(ROWS)
    data = Rows(
        X=X,
        y=coins,
        features=names,
        categories=(None,) * FEATURES,
        target="coin",
        classes=("heads", "tails"),
        lines=lines,
    )
    spec, plan = ModelSpec(), SplitPlan(test_share=0, seed=seed, by="rows")
    best = best_features(data, spec, plan, KEPT)
    picked = data.changed(X=X[:, list(map(int, best))], features=tuple(best), categories=(None,) * KEPT)
    leaky, sound = sweep_k(picked, spec, plan), sweep_k(data, replace(spec, reduce="select", keep=KEPT), plan)
    return Comparison(leaky, sound, leaky.capped(k))
