"""Every public experiment, exact and with its defaults, for both tasks and each kind of split."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import knn_core as knn
from benchmarks import survey
from benchmarks.timing import as_csv, heading, row, seconds, timed
from knn_core import export
from knn_core.splits.plan import By
from knn_ui.server import kernels

ROWS = 10_000
EXPERIMENTS = (
    *("split_rows", "sweep_k", "evaluate", "cross_predict", "baselines", "decision_map", "learning_curve"),
    *("keep_curve", "permutation_importance", "split_luck", "noise_curve", "curse_of_dimensions", "setup_grid"),
    *("nested_score", "recommend"),
)
CALLS: dict[str, Callable[..., object]] = {name: getattr(knn, name) for name in EXPERIMENTS} | {
    "score_rival, the forest": lambda data, plan: knn.score_rival(data, plan=plan, rival="forest"),
    "final_model and predict": lambda data, plan: knn.predict(knn.final_model(data, plan=plan), data.X),
    "export.bundle": lambda data, plan: export.bundle(data, plan=plan),
}


def both_tasks(frame: pd.DataFrame) -> dict[str, knn.Dataset]:
    """The frame's own classes; and in their place an amount, made of its last three features."""
    amount = frame.iloc[:, -4:-1].sum(axis=1) + np.random.default_rng(0).normal(size=len(frame))
    frames = {"Classes": frame, "An amount": frame.iloc[:, :-1].assign(target=amount)}
    return {task: knn.load_dataset(as_csv(each), target=each.columns[-1]) for task, each in frames.items()}


def main() -> None:
    kernels.load()
    recording = both_tasks(survey.drifting(ROWS))
    by_split: dict[By, dict[str, knn.Dataset]] = {
        "rows": both_tasks(survey.numbers(ROWS, 20)),
        "subjects": both_tasks(survey.subjects(ROWS)),
        "blocks": recording,
        "time": recording,
    }
    heading(f"Public functions, {ROWS:,} × 20: classes / an amount", "Function", *(f"By {by}" for by in by_split))
    for name, call in CALLS.items():
        cells = (
            [timed(partial(call, data, plan=knn.SplitPlan(by=by)), 1)[0] for data in tasks.values()]
            for by, tasks in by_split.items()
        )
        row(name, *(" / ".join(map(seconds, times)) for times in cells))
