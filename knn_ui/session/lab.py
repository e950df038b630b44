"""The data and settings that a page works with, and the cached results that follow from them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import knn_core as knn
from knn_core import Dataset, ModelSpec, SplitPlan
from knn_core.data import ReadOptions
from knn_core.evaluation import baselines, budget, features, sweep, verdict
from knn_core.model import Model, fit_model
from knn_ui.jobs.cache import compute
from knn_ui.jobs.needs import searches_nothing
from knn_ui.session import loading, state
from knn_ui.session.settings import Settings, label_of

_PREVIEW_ROWS = 50


@searches_nothing
def count_rows(data: Dataset, plan: SplitPlan) -> tuple[int, int]:
    split = knn.split_rows(data, plan)
    return len(split.train), len(split.test)


@searches_nothing
def preview(data: Dataset, plan: SplitPlan, reveal: bool) -> pd.DataFrame:
    table = data.preview(_PREVIEW_ROWS)
    if not reveal:
        is_test = np.isin(np.arange(len(table)), knn.split_rows(data, plan).test)
        table[data.target] = np.where(is_test, "(test row)", np.array(data.classes)[data.y[: len(table)]])
    return table


def predicted_rows(
    data: Dataset, spec: ModelSpec, plan: SplitPlan, content: bytes, options: ReadOptions, k: int
) -> knn.Predictions:
    rows = compute(knn.read_new_rows, data, content, options)
    return knn.predict(compute(knn.final_model, data, spec, plan), rows.X, k)


def trained_model(data: Dataset, spec: ModelSpec, plan: SplitPlan) -> Model:
    return fit_model(data, spec, knn.split_rows(data, plan).train)


@dataclass(frozen=True)
class Lab:
    data: Dataset
    settings: Settings

    def set(self, **values: object) -> "Lab":
        return replace(self, settings=self.settings.set(**values))

    @property
    def spec(self) -> ModelSpec:
        return self.settings.spec

    @property
    def plan(self) -> SplitPlan:
        return self.settings.plan

    @property
    def setup(self) -> tuple[Dataset, ModelSpec, SplitPlan]:
        return self.data, self.spec, self.plan

    @property
    def sizes(self) -> tuple[int, int]:
        """Of the training rows and the test rows."""
        return compute(count_rows, self.data, self.plan)

    @property
    def k(self) -> int:
        return min(self.settings.k, self.sizes[0])

    @property
    def reach(self) -> int:
        """The k that searches go to. It moves in steps, so that a new k finds its neighbours cached."""
        wanted = max(self.settings.k_max, self.k if self.k <= self.settings.k_max else -(-self.k // 50) * 50)
        return min(wanted, self.sizes[0])

    @property
    def measure(self) -> str:
        return self.settings.measure

    @property
    def measure_name(self) -> str:
        return label_of("measure", self.measure)

    def estimate(self, work: budget.Workload) -> budget.Estimate | None:
        return budget.first_estimate(*self.setup, work)

    def model(self) -> Model:
        return compute(trained_model, *self.setup)

    def sweep(self, *, leak: bool = False) -> knn.Sweep:
        return compute(knn.sweep_k, *self.setup, self.reach, leak=leak).measured_by(self.measure)

    def training_sweep(self) -> knn.Sweep:
        return compute(sweep.sweep_training_rows, *self.setup, self.reach).measured_by(self.measure)

    def test_sweep(self) -> knn.Sweep:
        return compute(sweep.sweep_test_rows, *self.setup, self.reach).measured_by(self.measure)

    def baselines(self, *, on_test: bool = False) -> baselines.Baselines:
        return compute(knn.baselines, self.data, self.plan, on_test=on_test)

    def evaluation(self) -> knn.Evaluation:
        return compute(knn.evaluate, *self.setup, self.reach).at(self.k)

    def outvoted(self) -> knn.Evaluation:
        return compute(verdict.outvote_training_rows, *self.setup, self.reach).at(self.k)

    def keep_curve(self, reduce: str) -> features.KeepCurve:
        return compute(knn.keep_curve, *self.setup, self.reach, reduce=reduce, measure=self.measure).at(self.k)


def current() -> Lab:
    visit = state.visit()
    return Lab(loading.settle(visit).data, visit.settings)
