"""The kinds of noise. Each takes clean data and gives a spoiled copy with the same rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.data.rows import Rows, TaskName
from knn_core.errors import KnnError, require_choice
from knn_core.limits import will_need
from knn_core.spec import ModelSpec
from knn_core.splits import Split

NoiseName = Literal["junk_columns", "label_flips", "target_noise", "outliers", "feature_jitter", "missing_cells"]

OUTLIER_DEVIATIONS = 5


@dataclass(frozen=True, eq=False)
class Spoiled:
    data: Rows
    spec: ModelSpec
    rows: Ints  # those that were hit; empty where all were


def _junk_columns(split: Split, spec: ModelSpec, level: float, rng: np.random.Generator) -> Spoiled:
    """Standard normal columns, which join after scaling."""
    data, count = split.data, int(level)
    will_need(data.n_rows * count * 40)  # they are copied on the way to the search
    X = np.zeros((data.n_rows, len(data.features) + count))
    X[:, :-count] = data.X
    for rows in (split.train, split.test):
        X[rows, -count:] = rng.standard_normal((len(rows), count))
    features = (*data.features, *(f"junk {i + 1}" for i in range(count)))
    wider = data.changed(X=X, features=features, categories=data.categories + (None,) * count)
    return Spoiled(wider, replace(spec, unscaled=count), split.train[:0])


def _label_flips(split: Split, spec: ModelSpec, level: float, rng: np.random.Generator) -> Spoiled:
    """That share of the training labels moves to another class."""
    data, n_classes = split.data, len(split.data.classes)
    rows = rng.permutation(split.train)[: round(level * len(split.train))]
    y = data.y.copy()
    y[rows] = (y[rows] + rng.integers(1, n_classes, len(rows))) % n_classes
    return Spoiled(data.changed(y=y), spec, rows)


def _target_noise(split: Split, spec: ModelSpec, level: float, rng: np.random.Generator) -> Spoiled:
    """Normal noise of that many of the target's standard deviations, on the training rows."""
    y = split.data.y.copy()
    y[split.train] += level * y[split.train].std() * rng.standard_normal(len(split.train))
    return Spoiled(split.data.changed(y=y), spec, split.train[:0])


def _outliers(split: Split, spec: ModelSpec, level: float, rng: np.random.Generator) -> Spoiled:
    """That share of the training targets is thrown far up or down."""
    rows, y = rng.permutation(split.train)[: round(level * len(split.train))], split.data.y.copy()
    y[rows] += OUTLIER_DEVIATIONS * y[split.train].std() * rng.choice([-1, 1], len(rows))
    return Spoiled(split.data.changed(y=y), spec, rows)


def _feature_jitter(split: Split, spec: ModelSpec, level: float, rng: np.random.Generator) -> Spoiled:
    """Normal noise of that many standard deviations; a category is redrawn to lose as much of its signal."""
    data = split.data
    X = data.X + level * _deviations(data.X[split.train]) * rng.standard_normal(data.X.shape)
    for j in (j for j, names in enumerate(data.categories) if names is not None):
        redrawn = rng.random(data.n_rows) < level**2 / (1 + level**2)
        X[:, j] = np.where(redrawn, data.X[rng.choice(split.train, data.n_rows), j], data.X[:, j])
    return Spoiled(data.changed(X=X), spec, split.train[:0])


def _deviations(X: Floats) -> Floats:
    return np.nanstd(np.where(np.isnan(X).all(axis=0), 0, X), axis=0)


def _missing_cells(split: Split, spec: ModelSpec, level: float, rng: np.random.Generator) -> Spoiled:
    """Each cell is blanked with that chance."""
    blank = rng.random(split.data.X.shape) < level
    X = np.where(blank, np.nan, split.data.X)
    return Spoiled(split.data.changed(X=X), spec, np.flatnonzero(blank.any(axis=1)))


@dataclass(frozen=True)
class NoiseKind:
    spoil: Callable[[Split, ModelSpec, float, np.random.Generator], Spoiled]
    levels: tuple[float, ...]  # the default ones
    highest: float
    spoils_targets_of: TaskName | None = None  # None where it spoils the features


NOISE_KINDS: dict[str, NoiseKind] = {
    "junk_columns": NoiseKind(_junk_columns, (0, 10, 50, 200), 2000),
    "label_flips": NoiseKind(_label_flips, (0, 0.1, 0.2, 0.3, 0.4), 1, "classification"),
    "target_noise": NoiseKind(_target_noise, (0, 0.25, 0.5, 1, 2), 100, "regression"),
    "outliers": NoiseKind(_outliers, (0, 0.02, 0.05, 0.1, 0.2), 1, "regression"),
    "feature_jitter": NoiseKind(_feature_jitter, (0, 0.25, 0.5, 1, 2), 100),
    "missing_cells": NoiseKind(_missing_cells, (0, 0.1, 0.2, 0.4, 0.6), 1),
}


def noise_kinds(data: Rows) -> list[str]:
    """Those that suit the data's task."""
    return [name for name, kind in NOISE_KINDS.items() if kind.spoils_targets_of in (None, data.task)]


def kind_for(data: Rows, wanted: str) -> NoiseName:
    """That kind; or, where it spoils the other task's targets, one that spoils these."""
    kinds = noise_kinds(data)
    of_targets = next(kind for kind in kinds if NOISE_KINDS[kind].spoils_targets_of)
    return cast(NoiseName, wanted if wanted in kinds else of_targets)


def spoil(split: Split, spec: ModelSpec, kind: str, level: float, draw: int = 0) -> Spoiled:
    require_choice("kind of noise", kind, noise_kinds(split.data))
    noise = NOISE_KINDS[kind]
    if not 0 <= level <= noise.highest or (kind == "junk_columns" and level != int(level)):
        whole = "a whole number " if kind == "junk_columns" else ""
        raise KnnError(f"A level of {kind} must be {whole}from 0 to {noise.highest}, not {level}.")
    if level == 0:
        return Spoiled(split.data, spec, split.train[:0])
    return noise.spoil(split, spec, level, np.random.default_rng(1000 * split.plan.seed + draw))
