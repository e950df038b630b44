"""The lesson's own data: penguins under readable names, and a study with repeated measurements."""

from dataclasses import replace

import numpy as np
import pandas as pd

import knn_core as knn
from knn_core import Dataset
from knn_core.data import Choices, Table
from knn_core.loading import build_dataset
from knn_ui.jobs.cache import compute
from knn_ui.session import loading
from knn_ui.session.sources import Source

_READABLE = {
    "bill_length_mm": "Bill length (mm)",
    "bill_depth_mm": "Bill depth (mm)",
    "flipper_length_mm": "Flipper length (mm)",
    "body_mass_g": "Body mass (g)",
}
_OTHER_COLUMNS = "species", "island", "sex", "year"
PEOPLE, VISITS = 40, 8


def penguins(target: str, *features: str) -> Source:
    unused = {*_READABLE, *_OTHER_COLUMNS} - {target, *features}
    return Source("penguins", choices=Choices(target, ignore=tuple(sorted(unused))))


def readable(source: Source) -> Dataset:
    """The penguins that were measured, with names for the axes."""
    data = loading.shared_dataset(source)
    return compute(_measured_and_renamed, data.table, data.target, data.features)


def study_file() -> bytes:
    """Each person has measurements of their own, and a diagnosis that is a coin toss."""
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(PEOPLE), VISITS)
    usual, is_ill = rng.uniform((55, 100), (95, 150), (PEOPLE, 2)), rng.permutation(PEOPLE) % 2 == 1
    pulse, pressure = rng.normal(usual[person], (0.6, 0.75)).round(1).T
    table = {
        "patient": [f"P{number + 1:02}" for number in person],
        "Pulse": pulse,
        "Blood pressure": pressure,
        "diagnosis": np.where(is_ill[person], "ill", "healthy"),
    }
    return pd.DataFrame(table).to_csv(index=False).encode()


STUDY_CHOICES = Choices("diagnosis", subject="patient")


def study() -> Dataset:
    return knn.load_dataset(study_file(), name="study", target=STUDY_CHOICES.target, subject=STUDY_CHOICES.subject)


def _measured_and_renamed(table: Table, target: str, features: tuple[str, ...]) -> Dataset:
    kept = [table.columns[table.names.index(name)] for name in (*features, target)]
    is_measured = ~np.isnan(kept[0].values + kept[1].values)
    columns = tuple(replace(each.keeping(is_measured), name=_READABLE.get(each.name, each.name)) for each in kept)
    digest = f"{table.digest} {target} {features}"
    shown = Table(table.name, digest, columns, table.lines[is_measured], sample=table.sample, stated_target=target)
    return build_dataset(shown)
