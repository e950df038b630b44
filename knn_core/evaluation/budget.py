"""Cuts work on large data down to a first estimate that arrives in seconds."""

from dataclasses import dataclass, replace

from knn_core.data.rows import Rows
from knn_core.evaluation.corrupt import NOISE_KINDS
from knn_core.evaluation.features import MOST_SHUFFLES, repeats_for
from knn_core.evaluation.uncertainty import sampling_margin
from knn_core.spec import ModelSpec
from knn_core.splits import REPEATS, SplitPlan, split_rows

SECONDS = 3.0
_FEWEST_SCORED = 2000  # scoring fewer rows adds more uncertainty than training on fewer does
_FEWEST_ROWS = 300


@dataclass(frozen=True)
class Workload:
    """What an experiment does, in passes over all the folds."""

    searches: float = 1
    fits: float = 1  # of the preprocessing
    extra_columns: int = 0

    @classmethod
    def of_features(cls, data: Rows) -> "Workload":
        """Shuffling each, and keeping fewer."""
        shuffles = min(len(data.features), MOST_SHUFFLES)
        return cls(10 + repeats_for(data) * shuffles, 40 + shuffles / 3)

    @classmethod
    def of_noise(cls, kind: str, draws: int) -> "Workload":
        levels = NOISE_KINDS[kind].levels
        runs = 1 + (len(levels) - 1) * (0 if NOISE_KINDS[kind].spoils_targets_of else draws)
        junk = int(sum(levels) / (len(levels) - 1)) if kind == "junk_columns" else 0
        return cls(runs, runs, junk)


WORK = {
    "sweep": Workload(searches=2.3, fits=1.4),
    "test": Workload(searches=1.3, fits=0.3),
    "checklist": Workload(searches=20, fits=80),
    "more data": Workload(searches=3, fits=3),
    "dimensions": Workload(searches=8, fits=40, extra_columns=80),
    "cures": Workload(searches=30, fits=150, extra_columns=86),
    "luck": Workload(searches=45, fits=45),
    "map": Workload(searches=6, fits=0),
    "noise maps": Workload(searches=20, fits=10, extra_columns=100),
    "leak": Workload(searches=2, fits=3),
    "setup": Workload(searches=120, fits=60),
}


@dataclass(frozen=True)
class Estimate:
    """A plan that samples rows, and what that costs in certainty."""

    plan: SplitPlan
    train_rows: int  # of all_rows
    scored_rows: int
    all_rows: int

    @property
    def margin(self) -> float:
        """Of an accuracy, against the full run's, where the model holds all the training rows."""
        return sampling_margin(self.scored_rows, self.all_rows)


def first_estimate(data: Rows, spec: ModelSpec, plan: SplitPlan, work: Workload) -> Estimate | None:
    """None where the full run is quick. The costs are a fixed model, so every machine samples alike."""
    everything = train = scored = len(split_rows(data, plan).train)
    while _seconds(data, spec, plan, work, train, scored) > SECONDS and train > _FEWEST_ROWS:
        if scored > _FEWEST_SCORED:
            scored = max(_FEWEST_SCORED, _round_down(scored))
        else:
            train = _round_down(train)
            scored = min(scored, train)
    if scored == everything:
        return None
    sampled = replace(plan, max_train=train if train < everything else None, max_scored=scored)
    return Estimate(sampled, train, scored, everything)


def _round_down(rows: int) -> int:
    return int(float(f"{rows * 0.8:.2g}"))


def _seconds(data: Rows, spec: ModelSpec, plan: SplitPlan, work: Workload, train: int, scored: int) -> float:
    columns = data.n_encoded + work.extra_columns
    rounds = REPEATS if plan.scheme == "repeated" else 1
    folds = min(train, 1000) if plan.scheme == "loo" else plan.folds
    ties = 1 if None in data.categories else 2.5  # on categories alone, many rows need the exact distance
    searching = ties * scored * (train * (columns + 6) * spec.relative_cost * 1.2e-11 + 3e-6 + columns * 4e-8)
    fitting = folds * train * (columns + 4) * 1.2e-8
    return rounds * (work.searches * searching + work.fits * fitting)
