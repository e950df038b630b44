"""Exported code against the app: python -m benchmarks.bundles FOLDER [FOLDER ...]

Every data file in the folders is exported at its starting point, and the smaller ones under seeded random settings too.
"""

import contextlib
import io
import re
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

import knn_core as knn
from knn_core import export, spec
from knn_core.tasks import MeasureName, task_of

MOST_ROWS_VARIED, MOST_ROWS_LEFT_OUT, SETTINGS_PER_FILE = 1500, 250, 10


class Experiment(NamedTuple):
    data: knn.Dataset
    spec: knn.ModelSpec = knn.ModelSpec()
    plan: knn.SplitPlan = knn.SplitPlan()
    k: int = 5
    measure: MeasureName | None = None

    def the_apps(self) -> list[str]:
        scores = [knn.sweep_k(*self[:4], measure=self.measure).scores[-1]]
        scores += [knn.evaluate(*self[:4]).score(self.measure)] if self.plan.test_share else []
        return [f"{score:.4f}" for score in scores]

    def unpack(self, folder: str | Path) -> None:
        zipfile.ZipFile(io.BytesIO(export.bundle(*self[:4], measure=self.measure))).extractall(folder)

    def the_bundles(self) -> list[str]:
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            warnings.catch_warnings(action="ignore"),
        ):
            self.unpack(folder)
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(Path("experiment.py").read_text("utf-8"), {})
        return figures(output.getvalue())


def figures(output: str) -> list[str]:
    return re.findall(r"^(?:CV|Test) .*: (\S+)$", output, re.MULTILINE)


def at_start(data: knn.Dataset) -> Experiment:
    start = knn.starting_point(data)
    return Experiment(data, start.spec, start.plan, start.k, start.measure)


def at_random(data: knn.Dataset, seed: int) -> Experiment:
    rng = np.random.default_rng(seed)

    def one(*values: Any) -> Any:
        return values[rng.integers(len(values))]

    model = knn.ModelSpec(
        metric=one(*spec.METRICS),
        scaling=one(*spec.SCALINGS),
        weights=one(*spec.WEIGHTS),
        p=one(1.5, 3.0, 4.0),
        ties=one("first", "nearest"),
        gaps=one("median", "code"),
        reduce=one("none", *get_args(spec.Reduction)),
        keep=one(1, 2, 5),
        balance=one(False, True),
        learn=one("none", "none", *get_args(spec.Learning)),
        interest=one(None, *data.classes),
        cutoff=one(None, None, 0.25, 0.5),
    )
    is_quick = not model.learns
    plan = knn.SplitPlan(
        test_share=one(0.3, 0.3, 0.15, 0),
        folds=one(2, 3, 5, *[10] * is_quick),
        seed=one(0, 1, 42),
        scheme=one(
            "kfold", "kfold", *["repeated"] * is_quick, *["loo"] * (is_quick and data.n_rows < MOST_ROWS_LEFT_OUT)
        ),
        stratify=one(True, False),
        group_identical=one(True, False),
        by=one("auto", "auto", "rows", "blocks", "time"),
    )
    return Experiment(data, model, plan, one(1, 2, 4, 5, 12, 40), one(*task_of(data).measures))


def experiments(paths: list[Path]) -> Iterator[tuple[str, Experiment]]:
    for number, path in enumerate(paths):
        with warnings.catch_warnings(action="ignore"):  # that a target is a guess
            data = knn.load_dataset(path)
        yield "starting point", at_start(data)
        for turn in range(SETTINGS_PER_FILE if data.n_rows <= MOST_ROWS_VARIED else 0):
            yield "random settings", at_random(data, 100 * number + turn)


def main(folders: list[str]) -> None:
    paths = [path for folder in folders for path in sorted(Path(folder).iterdir()) if path.suffix != ".json"]
    agreed: dict[str, list[bool]] = {}
    longest = 0
    for kind, each in experiments(paths):
        apps, bundles = each.the_apps(), each.the_bundles()
        agreed.setdefault(kind, []).append(apps == bundles)
        if apps != bundles:
            print(f"The app gives {apps} and the bundle {bundles} for {each}", flush=True)
        if kind == "starting point":
            longest = max(longest, export.script(*each[:4], measure=each.measure).count("\n"))
    for kind, results in agreed.items():
        print(f"At {kind}: {sum(results)} of {len(results)} agree to four decimals.")
    print(f"The longest script at a starting point has {longest} lines.")


if __name__ == "__main__":
    main(sys.argv[1:])
