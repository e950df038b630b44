"""Exported code is run, and must print the app's own figures. Whole numbers and categories make distances tie."""

import csv
import datetime
import io
import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from benchmarks.bundles import Experiment, at_random, at_start, figures
from knn_core import ModelSpec, SplitPlan, export

N = 120
RNG = np.random.default_rng(0)
CODES = RNG.integers(0, 3, N)
WHOLE = pd.DataFrame((RNG.normal(size=(N, 3)) + CODES[:, None] * 0.7) * [1, 3, 9], columns=list("abc")).round()
WHOLE["label"] = np.array(["2", "10", "3"])[CODES]
MIXED = WHOLE.assign(
    a=WHOLE["a"].astype(object).mask(RNG.random(N) < 0.1, "?"),
    town=RNG.choice(["Oslo", "oslo ", "NA", "EU", "None", "", "007"], N),
    size=["rare", *RNG.choice(["9", "10", "many"], N - 1)],
)
HOSTILE = ['"]); raise SystemExit #', "'''\"\"\"\\", "{{ 7 * 7 }}\n# %% ![x](y)", "=1+1"]
DAYS = [datetime.datetime(2020, i % 5 + 1, i % 28 + 1, i % 24) for i in range(N)]


def load(frame, target="label", **options):
    return knn.load_dataset(frame.to_csv(index=False).encode(), target=target, **options)


def load_workbook(frame, **options):
    frame.to_excel(buffer := io.BytesIO(), index=False)
    return knn.load_dataset(buffer.getvalue(), target="label", **options)


def hostile():
    frame = MIXED.assign(label=np.array(["=A1", "'=A1", "-"])[CODES], town=RNG.choice(["@x", "'@x", 'a"b'], N))
    named = frame[["a", "b", "town", "label"]].set_axis(HOSTILE, axis=1).assign(order=WHOLE["c"], fold=CODES % 2)
    return knn.Dataset.from_arrays(named.drop(columns="=1+1"), named["=1+1"])


DATA = {
    "whole numbers": lambda: load(WHOLE),
    "mixed": lambda: load(MIXED),
    "an amount": lambda: load(MIXED, "c", task="regression"),
    "one number": lambda: load(WHOLE[["c", "label"]].assign(c=WHOLE["c"] / 10)),
    "only categories": lambda: load(MIXED[["town", "size", "label"]]),
    "copies": lambda: load(pd.concat([MIXED, MIXED[:40], *[MIXED[:1]] * 200])),
    "a class of one": lambda: load(WHOLE.assign(label=["w", *WHOLE["label"][1:]])),
    "cut into classes": lambda: load(WHOLE, "c", cut=4),
    "subjects": lambda: load(MIXED.assign(who=[f"p{i % 25}" for i in range(N)]), subject="who"),
    "time": lambda: load(WHOLE.assign(day=DAYS), time="day"),
    "chosen test rows": lambda: load(WHOLE.assign(year=2001 + np.arange(N) % 4), test_where=("year", 2004)),
    "booleans of a workbook": lambda: load_workbook(
        WHOLE.assign(a=[[True, "TRUE"][i % 2] if code else [False, "FALSE"][i % 2] for i, code in enumerate(CODES)])
    ),
    "times and mixed dates of a workbook": lambda: load_workbook(
        WHOLE.assign(a=[d.time() for d in DAYS], b=[d if d.day % 2 else f"{d:%d/%m/%Y}" for d in DAYS]), use=["a", "b"]
    ),
    "a missing code on dates": lambda: load(
        WHOLE.assign(a=[f"{d:%Y-%m-%d}" if d.day % 7 else "1900-01-01" for d in DAYS]),
        use=["a"],
        missing={"a": "1900-01-01"},
    ),
    "a closing Ctrl-Z": lambda: knn.load_dataset(WHOLE.to_csv(index=False).encode() + b"\x1a"),
    "simulated": lambda: knn.simulate("wave", rows=80, features=1, seed=0),
    "hostile names": hostile,
}


def assert_same_figures(experiment):
    assert experiment.the_bundles() == experiment.the_apps()


@pytest.mark.parametrize("form", DATA)
def test_each_form_of_data_at_its_starting_point(form):
    assert_same_figures(at_start(DATA[form]()))


@pytest.mark.parametrize("seed", range(36))
def test_seeded_settings(seed):
    assert_same_figures(at_random(list(DATA.values())[seed % 6](), seed))


def test_large_values_with_small_differences():
    assert_same_figures(Experiment(load(WHOLE.assign(c=WHOLE["c"] + 1.7e9), use=["c"]), ModelSpec(scaling="none")))


def test_k_is_capped_as_in_the_app():
    assert_same_figures(Experiment(load(WHOLE), ModelSpec(weights="distance"), k=100))


def test_an_estimates_plan_exports_every_row():
    data = load(WHOLE)
    assert Experiment(data, plan=SplitPlan(max_train=20, max_scored=9)).the_bundles() == Experiment(data).the_apps()


def test_the_scores_come_from_the_table_and_need_nothing_of_ours(tmp_path):
    experiment = Experiment(load(WHOLE))
    experiment.unpack(tmp_path)
    table = pd.read_csv(tmp_path / "table.csv")
    table.assign(label=table["label"].mask(table["split"] == "test", 99)).to_csv(tmp_path / "table.csv", index=False)
    blocked = "import sys; sys.modules['knn_core'] = None; exec(open('experiment.py', encoding='utf-8').read())"
    result = subprocess.run([sys.executable, "-I", "-c", blocked], cwd=tmp_path, capture_output=True, text=True)
    assert figures(result.stdout) == [experiment.the_apps()[0], "0.0000"]


def test_the_table_has_the_files_words_and_each_rows_place():
    data = load(MIXED)
    table, split = pd.read_csv(io.BytesIO(export.tidy_table(data)), keep_default_na=False), knn.split_rows(data)
    assert list(table) == ["line", "split", "order", "fold", "a", "b", "c", "town", "size", "label"]
    assert table["line"].tolist() == list(range(2, N + 2))
    assert table["size"].tolist() == MIXED["size"].tolist()
    assert table.query("split == 'train'").sort_values("order").index.tolist() == split.train.tolist()
    assert set(table.query("fold == 2").index) == set(split.folds[1].score)


def test_no_cell_of_the_table_is_a_formula():
    rows = csv.reader(io.StringIO(export.tidy_table(hostile()).decode("utf-8-sig")))
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@")) or cell == "-"]


def test_a_student_can_read_the_script_at_defaults():
    lines = export.script(knn.load_sample("penguins")).splitlines()
    assert len(lines) <= 60 and max(map(len, lines)) <= 120


def test_the_notebook_runs(tmp_path):
    experiment = Experiment(hostile(), ModelSpec(metric="gower"))
    experiment.unpack(tmp_path)
    notebook = nbformat.read(tmp_path / "experiment.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert not any("![x]" in cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    outputs = nbclient.execute(notebook, cwd=str(tmp_path)).cells[-1].outputs
    assert figures("".join(output.text for output in outputs)) == experiment.the_apps()
