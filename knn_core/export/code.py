"""An experiment as a script and a notebook that need none of this package."""

import io
import json
import re
import zipfile
from pathlib import Path
from typing import Any

import jinja2

from knn_core import ks
from knn_core.data import Rows
from knn_core.evaluation.trials import capped_k, gather
from knn_core.export.tidy import Tidy, tidy_table
from knn_core.spaces import learned
from knn_core.spec import GAP_CODE, K, ModelSpec
from knn_core.splits import SplitPlan
from knn_core.tasks import MeasureName, task_of
from knn_core.tasks.measures import MEASURES, SHARE_DIGITS

_LINE_WIDTH = 116
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def bundle(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k: int = K,
    *,
    measure: MeasureName | None = None,
) -> bytes:
    """A zip that works out the app's CV and test scores again, with pandas and scikit-learn.

    Parameters
    ----------
    data, spec, plan, measure
        As in `sweep_k`. All rows are used, even where the plan asks for an estimate.
    k : int
        It is capped as in the app.

    Returns
    -------
    bytes
        A zip of experiment.py, experiment.ipynb and table.csv (see `tidy_table`).

    Examples
    --------
    >>> import io, zipfile, knn_core as knn
    >>> zipfile.ZipFile(io.BytesIO(bundle(knn.load_sample("wine")))).namelist()
    ['experiment.py', 'experiment.ipynb', 'table.csv']
    """
    source, buffer = script(data, spec, plan, k, measure=measure), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("experiment.py", source)
        archive.writestr("experiment.ipynb", _as_notebook(source))
        archive.writestr("table.csv", tidy_table(data, plan))
    return buffer.getvalue()


def script(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k: int = K,
    *,
    measure: MeasureName | None = None,
) -> str:
    """The source of experiment.py, which reads `tidy_table` from table.csv.

    Parameters
    ----------
    data, spec, plan, k, measure
        As in `bundle`.
    """
    tidy, task = Tidy.of(data, plan), task_of(data, spec)
    split, scoring = tidy.split, MEASURES[task.measure(measure).name]  # its title free of the user's words
    truths = [data.y[fold.score] for fold in split.folds]
    guesses = [task.tally(task.constant_answers(y, y, len(y), scoring), y) for y in truths]
    target, features = tidy.names[data.target], [tidy.names[name] for name in data.features]
    # The order of classes settles tied votes. That of categories shows only in a fitted step.
    ordered = tidy.labels if spec.learns or spec.reduce == "pca" else [target] if task.votes else []
    source = _TEMPLATE.render(
        spec=spec,
        task=task,
        measure=scoring,
        split=split,
        tidy=tidy,
        target=target,
        others=[*tidy.added, *list(tidy.names.values())[len(features) :]],
        categories=[name for name in features if name in tidy.labels],
        n_numbers=data.categories.count(None),
        has_gaps=[name for name, x in zip(features, data.X.T, strict=True) if (x != x).any()],
        unsorted={name: list(tidy.labels[name]) for name in ordered if not _is_sorted(tidy.labels[name])},
        k=ks.capped(k, len(split.train)),
        fold_k=capped_k(k, split.folds),
        pooled=gather(split.folds, guesses).are_pooled(scoring),
    )
    return re.sub(r"\n+# %%", "\n\n\n# %%", source).replace("\n\n\n", "\n\n", 1)  # Jinja drops some blank lines


def notebook(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k: int = K,
    *,
    measure: MeasureName | None = None,
) -> str:
    """The text of experiment.ipynb: `script`, with a cell for each step.

    Parameters
    ----------
    data, spec, plan, k, measure
        As in `bundle`.
    """
    return _as_notebook(script(data, spec, plan, k, measure=measure))


def _as_notebook(source: str) -> str:
    """Its Markdown cells hold nothing from the user's file."""
    _, introduction, rest = source.split('"""', 2)
    texts = [introduction, *re.split(r"^# %% (.*)\n", rest, flags=re.MULTILINE)]
    kinds: list[dict[str, Any]] = [
        {"cell_type": "markdown"},
        {"cell_type": "code", "execution_count": None, "outputs": []},
    ]
    cells = [{"id": f"c{at}", "metadata": {}, "source": text.strip(), **kinds[at % 2]} for at, text in enumerate(texts)]
    document = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": _KERNEL}, "cells": cells}
    return json.dumps(document, indent=1) + "\n"


def _is_sorted(labels: tuple[str, ...]) -> bool:
    return list(labels) == sorted(labels)


def _literal(value: str | list[str], column: int = 0) -> str:
    """Python source, wrapped to start at that column. The user's text enters the code only through here."""
    if isinstance(value, str):
        return repr(value) if {"'", '"'} & set(value) else f'"{repr(value)[1:-1]}"'
    lines = [""]
    for item in map(_literal, value):
        if lines[-1] and column + len(lines[-1] + item) > _LINE_WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    return "[" + f"\n{' ' * (column + 1)}".join(map(str.rstrip, lines)).removesuffix(",") + "]"


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    line_statement_prefix="%",
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT.filters["py"] = _literal
_TEMPLATE = _ENVIRONMENT.get_template(
    "experiment.py.jinja", globals={"learned": learned, "GAP_CODE": GAP_CODE, "SHARE_DIGITS": SHARE_DIGITS}
)
