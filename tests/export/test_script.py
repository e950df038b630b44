"""Exported code is run, and must print the app's own figures. Random floats keep distances from tying."""

import io
import re
import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest

from knn_core import evaluate, export, sweep_k
from knn_core.data import Choices, Dataset, build_dataset, load_dataset, load_sample, sample_table
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan

pytestmark = pytest.mark.filterwarnings("ignore:The least populated class")

N = 150
RNG = np.random.default_rng(0)
CODES = RNG.integers(0, 3, N)
CLEAN = pd.DataFrame((RNG.normal(size=(N, 3)) + CODES[:, None] * 0.7) * [1, 30, 2000], columns=list("abc")).round(4)
CLEAN["label"] = np.array(["x", "y", "z"])[CODES]
MIXED = CLEAN.assign(
    id=range(N),
    a=CLEAN["a"].astype(object).mask(RNG.random(N) < 0.1, "?"),
    town=RNG.choice(["Oslo", "oslo ", "NA", "EU", "None", ""], N),
    label=np.array(["2", "10", "0.5"])[CODES],
)
MIXED.loc[[5, 9], "label"] = ["", "2.0"]
MIXED.loc[[7, 8], "a"] = ["oops", "inf"]
HOSTILE = ['"]); raise SystemExit #', "'''\"\"\"\\", "{__import__('os')}\n%time", "![x](y) =1+1"]


def as_csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def as_workbook(frame, **options):
    buffer = io.BytesIO()
    frame.to_excel(buffer, index=False, sheet_name="it's data", **options)
    return buffer.getvalue()


def with_lines_inserted(content, at, lines):
    rows = content.splitlines(keepends=True)
    return b"".join([*rows[:at], lines, *rows[at:]])


MONEY = CLEAN.assign(c=[f"${value:,.2f}" if value > 0 else f"({-value:,.2f})" for value in CLEAN["c"]])
ARFF = b"% it's, 'odd\n@relation r\n" + b"".join(b"@attribute %c real\n" % name for name in b"abc")
FILES = {
    "clean": (as_csv(CLEAN), {}),
    "mixed": (as_csv(MIXED), {}),
    "headerless": (as_csv(CLEAN, header=False), {}),
    "semicolons": (CLEAN.rename(columns={"a": "größe"}).to_csv(sep=";", decimal=",").encode("cp1252"), {}),
    "spaces": (as_csv(CLEAN, sep=" ", header=False).replace(b" ", b"   "), {}),
    "padded": (as_csv(MIXED).replace(b",", b", ").replace(b"\n", b",\r\n"), {}),
    "spaced": (as_csv(MIXED).replace(b",", b", "), {}),
    "title": (b"A survey\n\n" + as_csv(CLEAN), {}),
    "stray rows": (
        b'"Two\nlines"\n' + with_lines_inserted(as_csv(CLEAN), 40, b"\n,,,\nPart 2\na,b,c,label\n") + b"1,2,3,Total\n",
        {},
    ),
    "money": (as_csv(MONEY), {}),
    "xlsx": (as_workbook(CLEAN), {}),
    "mixed xlsx": (as_workbook(MIXED.assign(c=MONEY["c"]), startrow=2, startcol=1), {}),
    "arff": (
        ARFF + b"@attribute label {x,y,z}\n@data\n" + as_csv(CLEAN, header=False, quoting=2, quotechar="'"),
        {},
    ),
    "duplicated rows": (
        as_csv(pd.concat([MIXED, MIXED[:60], MIXED[:20]]).sample(frac=1, random_state=0)),
        {},
    ),
    "a class of one": (as_csv(CLEAN.assign(label=["w", *CLEAN["label"][1:]])), {}),
    "hostile names": (as_csv(MIXED[["a", "b", "town", "label"]].set_axis(HOSTILE, axis=1)), {"target": 3}),
    "cut": (as_csv(CLEAN), {"target": "c", "cut": 4}),
    "choices": (
        as_csv(CLEAN.assign(zone=CODES % 2, b=CLEAN["b"].mask(CODES + np.arange(N) < 20, -999))),
        {"kinds": {"zone": "category"}, "missing": {"b": -999}, "ignore": ["a"]},
    ),
    "dates": (
        as_csv(CLEAN.assign(seen=[f"{i % 28 + 1}/{i % 5 + 1}/2020" for i in range(N)])),
        {"use": ["seen"]},
    ),
}


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(form):
        content, options = FILES[form]
        path = tmp_path / 'it\'s "mine".csv'
        path.write_bytes(content)
        return load_dataset(path, **options)

    return save


def figures(output):
    return re.findall(r"accuracy: (\S+)", output)


def the_apps(data, spec, plan, k):
    scores = [sweep_k(data, spec, plan, k_max=k).score_at(k)]
    scores += [evaluate(data, spec, plan, k=k).accuracy] if plan.test_share else []
    return [f"{score:.4f}" for score in scores]


def assert_same_figures(capsys, data, spec=None, plan=None, k=6):
    spec, plan = spec or ModelSpec(), plan or SplitPlan()
    exec(export.script(data, spec, plan, k), {})
    assert figures(capsys.readouterr().out) == the_apps(data, spec, plan, k)


@pytest.mark.parametrize("form", FILES)
def test_script_for_each_form_of_file(saved, capsys, form):
    assert_same_figures(capsys, saved(form))


@pytest.mark.parametrize("form", ["clean", "mixed"])
@pytest.mark.parametrize(
    "spec",
    [
        ModelSpec(metric="manhattan", scaling="minmax", weights="distance"),
        ModelSpec(metric="minkowski", p=3.5, scaling="robust", ties="nearest"),
        ModelSpec(metric="cosine", scaling="none", gaps="code"),
        ModelSpec(reduce="pca"),
        ModelSpec(reduce="select"),
    ],
)
def test_script_for_each_model(saved, capsys, form, spec):
    assert_same_figures(capsys, saved(form), spec)


@pytest.mark.parametrize("form", ["clean", "duplicated rows"])
@pytest.mark.parametrize(
    "plan",
    [
        SplitPlan(test_share=0.4, folds=3, seed=7, stratify=False),
        SplitPlan(scheme="repeated", folds=2, seed=3),
        SplitPlan(scheme="loo", test_share=0.9),
        SplitPlan(test_share=0),
    ],
)
def test_script_for_each_split(saved, capsys, form, plan):
    assert_same_figures(capsys, saved(form), plan=plan)


def test_k_is_capped_as_in_the_app(saved, capsys):
    assert_same_figures(capsys, saved("clean"), ModelSpec(weights="distance"), k=100)


@pytest.mark.parametrize("name", ["wine", "penguins", "moons"])
def test_a_sample_needs_no_file(saved, capsys, name):
    assert_same_figures(capsys, load_sample(name))


def test_a_sample_under_choices(capsys):
    choices = Choices(target="proline", cut=3).with_missing("magnesium", [88]).with_use("hue", False)
    assert_same_figures(capsys, build_dataset(sample_table("wine"), choices))


def test_arrays_are_saved_first(saved, capsys):
    data = Dataset.from_arrays(CLEAN[["a", "b"]], CODES)
    data.to_frame().to_csv("data.csv", index=False)
    assert_same_figures(capsys, data)


def test_the_script_stands_alone(saved):
    setting = saved("hostile names"), ModelSpec(), SplitPlan(), 5
    source = export.script(*setting)
    result = subprocess.run([sys.executable, "-I", "-"], input=source.encode(), capture_output=True, check=True)
    assert figures(result.stdout.decode()) == the_apps(*setting)
    assert "knn_core" not in source


def test_notebooks_run(saved, tmp_path):
    """All in one kernel, which is slow to start; it forgets everything between them."""
    joined, expected = nbformat.v4.new_notebook(), []
    for number, form in enumerate(["clean", "mixed", "headerless", "semicolons", "hostile names"]):
        content, options = FILES[form]
        (tmp_path / f"{number}.csv").write_bytes(content)
        setting = load_dataset(tmp_path / f"{number}.csv", **options), ModelSpec(), SplitPlan(), 5
        notebook = nbformat.reads(export.notebook(*setting), as_version=4)
        nbformat.validate(notebook)
        sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        joined.cells += map(nbformat.v4.new_code_cell, ["%reset -f", *sources])
        expected += the_apps(*setting)
    nbclient.execute(joined, cwd=str(tmp_path))
    assert figures("".join(output.get("text", "") for cell in joined.cells for output in cell.outputs)) == expected
