"""The data and settings that a page works with, and the cached results that follow from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

import knn_core as knn
from knn_core import Dataset, ModelSpec, SplitPlan
from knn_core.evaluation import baselines, budget, features, sweep, verdict
from knn_core.lazy import cached_property
from knn_core.model import Model, fit_model
from knn_core.splits import Split
from knn_core.tasks import Measure, MeasureName, Rival, Task, task_of
from knn_ui.jobs import needs
from knn_ui.jobs.cache import compute
from knn_ui.jobs.needs import searches_nothing
from knn_ui.session import loading, state
from knn_ui.session.settings import Settings

Experiment = Callable[[Dataset, ModelSpec, SplitPlan, int], knn.Evaluation]

_PREVIEW_ROWS = 50
_SMALL_CELLS, _FEW_NEIGHBORS = 20_000, 10
_MOST_NEIGHBORS_KEPT = 3_000_000  # 48 MB


@searches_nothing
def count_rows(data: Dataset, plan: SplitPlan) -> tuple[int, int]:
    split = knn.split_rows(data, plan)
    return len(split.train), len(split.test)


@searches_nothing
def preview(data: Dataset, plan: SplitPlan, reveal: bool) -> pd.DataFrame:
    table = data.preview(_PREVIEW_ROWS)
    if not reveal:
        is_test = np.isin(np.arange(len(table)), knn.split_rows(data, plan).test)
        table[data.target] = np.where(is_test, "(test row)", data.decode_targets(data.y[: len(table)]).astype(str))
    return table


def trained_model(data: Dataset, spec: ModelSpec, plan: SplitPlan) -> Model:
    return fit_model(data, spec, knn.split_rows(data, plan).train)


@needs.searches_nothing
def first_estimate(data: Dataset, spec: ModelSpec, plan: SplitPlan, work: budget.Workload) -> budget.Estimate:
    return budget.first_estimate(data, spec, plan, work)


def searched(experiment: Experiment, data: Dataset, spec: ModelSpec, plan: SplitPlan, k_max: int) -> knn.Evaluation:
    """Cached by the search alone, so that new weights, balance or cut-off repeat none."""
    return compute(experiment, data, spec.for_search, plan, k_max).voted_by(spec)


def swept(
    experiment: Experiment, data: Dataset, spec: ModelSpec, plan: SplitPlan, k_max: int, measure: MeasureName
) -> knn.Sweep:
    return searched(experiment, data, spec, plan, k_max).sweep(measure)


@dataclass(frozen=True)
class Lab:
    data: Dataset
    settings: Settings

    def set(self, **values: object) -> "Lab":
        return replace(self, settings=self.settings.set(**values))

    @property
    def spec(self) -> ModelSpec:
        """A class of interest that this data lacks is passed over, as are an amount's rules for votes."""
        spec = self.settings.spec
        if not self.data.classes and (spec.balance or spec.cutoff is not None):
            spec = replace(spec, balance=False, cutoff=None)
        return spec if spec.interest in (None, *self.data.classes) else replace(spec, interest=None)

    @property
    def plan(self) -> SplitPlan:
        return self.settings.plan

    @property
    def setup(self) -> tuple[Dataset, ModelSpec, SplitPlan]:
        return self.data, self.spec, self.plan

    @cached_property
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
    def is_small(self) -> bool:
        return self.data.X.size <= _SMALL_CELLS

    @property
    def short_reach(self) -> int:
        """The same, for an experiment that shows one k. On large data, finding fewer neighbours halves its time."""
        return self.reach if self.is_small or self.k > _FEW_NEIGHBORS else min(_FEW_NEIGHBORS, self.reach)

    @cached_property
    def task(self) -> Task:
        return task_of(self.data, self.spec)

    @property
    def measure(self) -> Measure:
        return self.task.measure(self.settings.measure if self.settings.measure in self.task.measures else None)

    @property
    def split(self) -> Split:
        return compute(knn.split_rows, self.data, self.plan)

    def estimate(self, work: budget.Workload) -> budget.Estimate:
        return compute(first_estimate, *self.setup, work)

    def model(self) -> Model:
        return compute(trained_model, *self.setup)

    def validation(self) -> knn.Evaluation:
        """The training rows, each predicted from the other folds."""
        found = self._searched(knn.cross_predict)
        return found.at(min(self.k, found.k_max))

    def evaluation(self) -> knn.Evaluation:
        """The test rows."""
        return self._searched(knn.evaluate).at(self.k)

    def outvoted(self) -> knn.Evaluation:
        found = self._searched(verdict.outvote_training_rows)
        return found.at(min(self.k, found.k_max))

    def sweep(self, *, leak: bool = False) -> knn.Sweep:
        if leak or (self.plan.max_scored or self.sizes[0]) * self.reach > _MOST_NEIGHBORS_KEPT:
            return compute(knn.sweep_k, *self.setup, self.reach, measure=self.measure.name, leak=leak)
        return compute(swept, knn.cross_predict, *self.setup, self.reach, self.measure.name)

    def training_sweep(self) -> knn.Sweep:
        return compute(sweep.sweep_training_rows, *self.setup, self.reach, measure=self.measure.name)

    def test_sweep(self) -> knn.Sweep:
        return compute(swept, knn.evaluate, *self.setup, self.reach, self.measure.name)

    def rival(self, rival: Rival, *, on_test: bool = False) -> knn.Sweep:
        spec = ModelSpec(balance=self.spec.balance, interest=self.spec.interest, cutoff=self.spec.cutoff)
        return compute(knn.score_rival, self.data, spec, self.plan, rival, measure=self.measure.name, on_test=on_test)

    def baselines(self, *, on_test: bool = False) -> baselines.Baselines:
        return baselines.Baselines(self.rival("constant", on_test=on_test), self.rival("linear", on_test=on_test))

    def keep_curve(self, reduce: Literal["select", "pca"]) -> features.KeepCurve:
        kept = compute(knn.keep_curve, *self.setup, self.short_reach, reduce=reduce, measure=self.measure.name)
        return kept.at(kept.everything.capped(self.k))

    def _searched(self, experiment: Experiment) -> knn.Evaluation:
        return searched(experiment, *self.setup, self.reach)


def current() -> Lab:
    visit = state.visit()
    return Lab(loading.settle(visit).data, visit.settings)
