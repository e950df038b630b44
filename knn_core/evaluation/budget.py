"""Cuts work on large data down to a first estimate that arrives in seconds."""

import math
from dataclasses import dataclass, replace
from functools import partial

from knn_core.data.rows import Rows
from knn_core.evaluation.baselines import rival_rows
from knn_core.evaluation.corrupt import NOISE_KINDS
from knn_core.evaluation.features import MOST_SHUFFLES, repeats_for
from knn_core.evaluation.start import ENOUGH_TO_JUDGE, starting_point
from knn_core.spaces.learned import FOREST_ROWS, FOREST_TREES, NCA_ROWS
from knn_core.spec import K_MAX, ModelSpec
from knn_core.splits import REPEATS, SplitPlan, split_rows
from knn_core.splits.split import MOST_LEFT_OUT_SINGLY

SECONDS = 3.0
_SHARE_FOR_EXPERIMENTS = 0.7  # of that: they answer only at their end, and should do so on a slower machine too
_SLOW_SECONDS = 0.5
_FEWEST_SCORED = 2000  # scoring fewer rows adds more uncertainty than training on fewer does
_FEWEST_ROWS = 300
_FEW_CLASSES = 10  # among more, a rare one hardly moves a score
_SECONDS_FOR_A_RARE_CLASS = 15  # a sample without it would be quick, and wrong


@dataclass(frozen=True)
class Workload:
    """What an experiment does, in passes over all the folds."""

    searches: float = 1
    fits: float = 1  # of the preprocessing
    extra_columns: int = 0
    learning: float = 1  # of the spec's own distance, if that is learned; 0 where that is no reason to sample
    learned_weights: float = 0  # whatever the spec
    linear: float = 0  # of that rival
    holds_all_rows: bool = False  # however long that takes; only the scored rows are sampled
    is_routine: bool = False  # the main pages need it, so it never waits behind the long experiments

    @classmethod
    def of_features(cls, data: Rows) -> "Workload":
        """Shuffling each, and keeping fewer."""
        shuffles = min(len(data.features), MOST_SHUFFLES)
        return cls(10 + repeats_for(data) * shuffles, 40 + shuffles / 3, learning=10)

    @classmethod
    def of_noise(cls, kind: str, draws: int) -> "Workload":
        levels = NOISE_KINDS[kind].levels
        runs = 1 + (len(levels) - 1) * (0 if NOISE_KINDS[kind].spoils_targets_of else draws)
        junk = int(sum(levels) / (len(levels) - 1)) if kind == "junk_columns" else 0
        return cls(runs, runs + len(levels), junk, learning=len(levels), linear=len(levels))


WORK = {
    "sweep": Workload(searches=2.3, fits=1.4, learning=0, linear=0.4, is_routine=True),
    "test": Workload(searches=1.3, fits=0.3, learning=0, is_routine=True),
    "map": Workload(searches=6, fits=1.2, learning=0, holds_all_rows=True, is_routine=True),
    "checklist": Workload(searches=20, fits=80, learning=0, is_routine=True),
    "more data": Workload(searches=3, fits=3, learning=3),
    "dimensions": Workload(searches=8, fits=40, extra_columns=80, learning=0, linear=6),
    "cures": Workload(searches=30, fits=150, extra_columns=86, learning=0, learned_weights=4),
    "luck": Workload(searches=60, fits=120, learning=10),
    "noise maps": Workload(searches=20, fits=10, extra_columns=100, learning=2.5),
    "leak": Workload(searches=2, fits=3, learning=2),
    "setup": Workload(searches=100, fits=50, learned_weights=1.5),
}


@dataclass(frozen=True)
class Estimate:
    """The plan that fits the time; it samples rows only if it must."""

    plan: SplitPlan
    train_rows: int  # of all_rows
    scored_rows: int
    all_rows: int
    is_slow: bool = False
    seconds_for_all: float = 0  # roughly
    lacks: str | None = None  # a rare class, of which the sample has too few rows

    @property
    def is_exact(self) -> bool:
        return self.scored_rows == self.all_rows


def first_estimate(data: Rows, spec: ModelSpec, plan: SplitPlan, work: Workload) -> Estimate:
    """The costs are a fixed model, so every machine samples alike."""
    split = split_rows(data, plan)
    everything = train = scored = len(split.train)
    is_refused = plan.scheme == "loo" and split.n_train_units > MOST_LEFT_OUT_SINGLY  # wherever folds are needed
    cost = partial(_seconds, data, spec, replace(plan, scheme="kfold") if is_refused else plan, work)
    most = SECONDS * (1 if work.is_routine else _SHARE_FOR_EXPERIMENTS)
    wanted = min(everything, rows_to_judge_by(data))
    fewest = wanted if cost(wanted, wanted) <= _SECONDS_FOR_A_RARE_CLASS else 0
    while (seconds := cost(train, scored)) > most and train > max(_FEWEST_ROWS, fewest):
        if scored > max(_FEWEST_SCORED, fewest):
            scored = max(_FEWEST_SCORED, fewest, _round_down(scored))
        else:
            train = max(fewest, _round_down(train))
            scored = min(scored, train)
    if work.holds_all_rows and train < everything:
        train, scored = everything, min(everything, max(_FEWEST_SCORED // 2, fewest))
    if scored < everything:
        plan = replace(plan, max_train=train if train < everything else None, max_scored=scored)
    is_slow, lacks = seconds > _SLOW_SECONDS and not work.is_routine, starting_point(data).rare
    return Estimate(
        plan, train, scored, everything, is_slow, cost(everything, everything), lacks if scored < wanted else None
    )


def rows_to_judge_by(data: Rows) -> int:
    """How large a random sample must be to hold enough of the rare class; 0 where there is none."""
    rare = starting_point(data).rare if len(data.classes) <= _FEW_CLASSES else None
    return 100 * math.ceil(ENOUGH_TO_JUDGE * data.n_rows / data.class_counts[rare] / 100) if rare else 0


def _round_down(rows: int) -> int:
    return int(float(f"{rows * 0.8:.2g}"))


def _seconds(data: Rows, spec: ModelSpec, plan: SplitPlan, work: Workload, train: int, scored: int) -> float:
    """On two cores."""
    columns = data.n_encoded + work.extra_columns
    rounds = REPEATS if plan.scheme == "repeated" else 1
    folds = min(train, 1000) if plan.scheme == "loo" else plan.folds
    ties = 1 if None in data.categories else 2.5  # on categories alone, many rows need the exact distance
    depth = max(1, starting_point(data).k / K_MAX) ** 2  # a rare class needs long lists, which are slow to sort
    searching = ties * scored * (train * (columns + 6) * spec.relative_cost * 1.2e-11 + depth * 3e-6 + columns * 4e-8)
    fitting = work.fits * train * (columns + 4) * 0.7e-8 + _other_models(data, spec, work, train * 4 // 5, columns)
    return rounds * (work.searches * searching + folds * fitting)


def _other_models(data: Rows, spec: ModelSpec, work: Workload, rows: int, columns: int) -> float:
    """Seconds for one fold of that many rows."""
    classes = max(1, len(data.classes))
    weights = FOREST_TREES * (5e-4 + min(rows, FOREST_ROWS) * (math.sqrt(columns) + classes / 5 + 2) * 2.6e-7)
    learning = {"none": 0, "weights": weights, "nca": min(rows, NCA_ROWS) ** 2 * (200 + columns) * 1.2e-9}[spec.learn]
    linear = min(rows, rival_rows(data, "linear")) * (columns + 30) * classes * 1.1e-8
    return work.learning * learning + work.learned_weights * weights + work.linear * linear
