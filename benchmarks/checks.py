"""What the checks for subjects, drift and leaks add to loading a table."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import as_csv, heading, row, seconds, timed
from knn_core.data import guess_target, read_table
from knn_core.data.evidence.judge import judge
from knn_core.data.roles.leaks import find_leaks
from knn_core.data.roles.unfit import why_unfit
from knn_core.loading import Dataset, build_dataset

SHAPES = ((20_000, 20), (1_000_000, 18), (10_000, 2_000))


def tables(rows: int, features: int) -> Iterator[tuple[str, pd.DataFrame]]:
    rng = np.random.default_rng(0)
    who = np.arange(rows) // 10
    label = rng.choice(["a", "b"], rows // 10)[who]
    noise = pd.DataFrame(rng.normal(size=(rows, features))).add_prefix("x")
    related = 0.3 * noise + rng.normal(size=(rows // 10, features))[who]
    yield "independent", noise.assign(label=rng.permutation(label))
    yield "whole numbers", (noise * 20).astype(int).assign(label=rng.permutation(label))
    yield "runs of rows", related.assign(label=label)
    yield "ids with a stem", related.assign(file=[f"S{each}_{at % 10}" for at, each in enumerate(who)], label=label)
    days = (pd.Timestamp("2000-01-01") + pd.to_timedelta(who * 5000 // who.max(), "D")).strftime("%Y-%m-%d")
    yield "dates", related.assign(date=days, label=label)


def check(data: Dataset) -> None:
    target, features = data.schema[data.target], [data.schema[name] for name in data.features]
    guess_target(data.table)
    find_leaks(features, target)
    others = [column for column in data.schema.values() if column is not target]
    unfit = {
        column.name: why for column in others if column not in features and (why := why_unfit(column, has_header=True))
    }
    judge(others, features, target, unfit, data.choices)


def main() -> None:
    heading("The checks for a target, leaks, subjects and drift", "Rows", "Features", "Table", "Split by", "Checks")
    for rows, features in SHAPES:
        for name, frame in tables(rows, features):
            data = build_dataset(read_table(as_csv(frame.round(2))))
            row(f"{rows:,}", f"{features:,}", name, data.dependence.by, seconds(timed(partial(check, data), 3)[0]))
