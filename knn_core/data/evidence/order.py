"""Whether rows that stand near each other are alike for any reason other than that the file is sorted."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from knn_core.arrays import Floats, Ints
from knn_core.data.evidence.probe import FOLDS, Fall, Probe, beyond_chance
from knn_core.data.stretches import rank_in_class, runs_of_rows

REACHES = (0.01, 0.05)  # of a class's rows, either side
ONE_WAY = 0.9  # the share of steps that go one way, in a column that the file is sorted by
MOST_KEYS = 12
TREND = 0.4  # the rank correlation of a feature with the order of the rows
LAG, WANDERING = 5, 1.45  # over 5 rows, noise is as rough as over one; a random walk is 2.2 times as rough
LEAST_FALL, LEAST_FALL_OF_R2 = 0.05, 0.08  # a little is lost on any unseen stretch of a file that was gathered in order


def fall_along_order(probe: Probe, clocks: Collection[int] = (), *, is_time: bool = False) -> Fall | None:
    """The fall on unseen stretches, where the order matters. Being sorted by one of the `clocks` excuses nothing.

    `is_time` says that the order is known to be that of time, so that whole periods are held out.
    """
    probe = probe if clocks else _without_counters(probe)
    if not probe.can_judge:
        return None
    in_order = np.arange(probe.n_rows)
    shuffled = np.random.default_rng(1).permutation(probe.n_rows)
    if not _closer(probe, in_order, shuffled):
        return None
    if not (is_time and _is_a_series(probe)):
        if _is_sorted_by_amount(probe):
            return None
        merely_sorted = shuffled[np.argsort(_sorted_groups(probe, clocks)[shuffled], kind="stable")]
        if not _closer(probe, in_order, merely_sorted):
            return None
    fall = probe.fall(in_order * FOLDS // probe.n_rows if is_time else runs_of_rows(probe.strata, FOLDS))
    return fall if fall.exceeds(LEAST_FALL if probe.has_classes else LEAST_FALL_OF_R2) else None


def is_alike_up_close(probe: Probe) -> bool:
    """Whether the next rows are alike beyond any trend through the file, which no sorting brings about."""
    if not probe.can_judge:
        return False
    if _is_a_series(probe):
        return True
    place = rank_in_class(probe.strata) / np.bincount(probe.strata)[probe.strata]
    ranks = pd.DataFrame(probe.X).rank(pct=True).fillna(0.5).to_numpy()
    covariances = (place - place.mean()) @ ranks / probe.n_rows
    probe = probe.without(np.flatnonzero(np.abs(covariances) > TREND * place.std() * ranks.std(axis=0)))
    in_order, shuffled = np.arange(probe.n_rows), np.random.default_rng(1).permutation(probe.n_rows)
    within_parts = shuffled[np.argsort(shuffled * FOLDS // probe.n_rows, kind="stable")]
    return probe.can_judge and _closer(probe, in_order, within_parts)


def _is_a_series(probe: Probe) -> bool:
    """Whether several numbers wander, so that one which only grows, as a population does, was not sorted by.

    Sorting leaves the other columns as rough from one row to the next as over several. A series is smoother.
    """
    numbers = np.nan_to_num(probe.X[:, ~probe.is_category])
    numbers = numbers if probe.has_classes else np.column_stack([numbers, probe.y])
    near, far = _roughness(numbers, 1), _roughness(numbers, LAG)
    wanders = (near > 1e-9 * np.ptp(numbers, axis=0)) & (far > (WANDERING + 3 / np.sqrt(probe.n_rows)) * near)
    return bool(wanders.sum() >= max(2, len(wanders) / 3))


def _roughness(numbers: Floats, lag: int) -> Floats:
    """(columns,) how far a value usually lies off the line between those `lag` rows before and after it."""
    return np.asarray(np.median(np.abs(numbers[2 * lag :] - 2 * numbers[lag:-lag] + numbers[: -2 * lag]), axis=0))


def _without_counters(probe: Probe) -> Probe:
    """A feature that ticks along in equal steps was not sorted by: it counts the rows, and would hide their drift."""
    if not probe.can_judge:
        return probe
    steps = np.diff(np.nan_to_num(probe.X), axis=0)
    usual = np.median(steps, axis=0)
    ticks = (np.abs(steps - usual) < 0.3 * np.abs(usual)).mean(axis=0) > 0.95
    return probe.without(np.flatnonzero(ticks & ~probe.is_category)) if ticks.any() else probe


def _closer(probe: Probe, order: Ints, than: Ints) -> bool:
    shares = ((_closeness(probe, order, reach), _closeness(probe, than, reach)) for reach in REACHES)
    return any(beyond_chance(share, chance, probe.n_rows) for share, chance in shares)


def _closeness(probe: Probe, order: Ints, reach: float) -> float:
    """The share of rows whose nearest neighbour has their class, and stands near them among that class's rows."""
    strata, other, rank = probe.strata, probe.nearest_other, np.empty_like(order)
    rank[order] = rank_in_class(strata[order])
    near = np.abs(rank[other] - rank) <= np.maximum(2, reach * np.bincount(strata)[strata])
    return float(np.mean(near & (strata[other] == strata)))


def _is_sorted_by_amount(probe: Probe) -> bool:
    steps = np.sign(np.diff(probe.y))
    return not probe.has_classes and abs(steps.sum()) >= (2 * 0.97 - 1) * np.count_nonzero(steps)


def _sorted_groups(probe: Probe, clocks: Collection[int]) -> Ints:
    """(rows,) equal for rows that tie on the class and on every feature that the file is sorted by, in turn."""
    groups, unused = probe.strata, np.setdiff1d(np.arange(probe.X.shape[1]), list(clocks))
    for _ in range(MOST_KEYS):
        if len(np.unique(groups)) > probe.n_rows / 2:
            break
        order = np.argsort(groups, kind="stable")
        keys = unused[
            _are_keys(np.nan_to_num(probe.X[np.ix_(order, unused)]), groups[order], probe.is_category[unused])
        ]
        if not len(keys):
            break
        for key in keys:
            values = pd.factorize(probe.X[:, key], use_na_sentinel=False)[0]
            if not probe.is_category[key]:
                values = np.unique(probe.X[:, key], return_inverse=True)[1]
            groups = np.unique(groups * probe.n_rows + values, return_inverse=True)[1]
        unused = np.setdiff1d(unused, keys)
    return groups


def _are_keys(X: Floats, groups: Ints, is_category: np.ndarray) -> np.ndarray:
    """(features,) whether, within each group, a number runs one way or each category stands in one piece."""
    steps = np.diff(X, axis=0)[np.diff(groups) == 0]
    moves, travelled = np.count_nonzero(steps, axis=0), np.abs(steps).sum(axis=0)
    one_way = np.abs(np.sign(steps).sum(axis=0)) >= (2 * ONE_WAY - 1) * moves
    keys = one_way & (np.abs(steps.sum(axis=0)) >= travelled / 3)  # a sawtooth mostly rises, but gets nowhere
    for feature in np.flatnonzero(is_category):
        pieces = len(np.unique(groups * (X[:, feature].max() + 1) + X[:, feature])) - len(np.unique(groups))
        keys[feature] = moves[feature] <= pieces / ONE_WAY
    return np.asarray(keys & (moves > 0))
