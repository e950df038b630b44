"""Every public experiment, exact and with its defaults, for both tasks and each kind of split."""

from collections.abc import Callable

import knn_core as knn
from benchmarks import survey
from benchmarks.timing import as_csv, heading, row, seconds, timed
from knn_core import export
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


def main() -> None:
    kernels.load()
    amounts, subjects, recording = (
        knn.load_dataset(as_csv(frame := make(ROWS)), target=frame.columns[-1])
        for make in (survey.amounts, survey.subjects, survey.drifting)
    )
    cases = {
        "An amount, by rows": (amounts, knn.SplitPlan(by="rows")),
        "Classes, by subjects": (subjects, knn.SplitPlan(by="subjects")),
        "Classes, by blocks": (recording, knn.SplitPlan(by="blocks")),
        "An amount, by time": (amounts, knn.SplitPlan(by="time")),
    }
    heading(f"Public functions, {ROWS:,} × 20", "Function", *cases)
    for name, call in CALLS.items():
        row(name, *(seconds(timed(lambda: call(data, plan=plan), 1)[0]) for data, plan in cases.values()))  # noqa: B023
