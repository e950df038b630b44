"""A self-contained HTML report, from the results, sentences and charts of the pages."""

import base64
import itertools
from dataclasses import replace
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup
from plotly.offline import get_plotlyjs

import knn_core as knn
from knn_core.evaluation import classes
from knn_core.splits import findings_under
from knn_ui.charts import verdict as charts
from knn_ui.charts.figure import Figure, config, to_json, to_plotly
from knn_ui.charts.k_curve import KCurves, k_curve
from knn_ui.jobs.cache import compute
from knn_ui.parts import markup
from knn_ui.parts.compare.attempts import attempts_table
from knn_ui.parts.curves.k_curve import k_curves
from knn_ui.parts.map import maps
from knn_ui.parts.verdict import checklist
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.session.settings import OPTIONS
from knn_ui.viewer import component
from knn_ui.wording import choose_k, report, verdict

_FILES = jinja2.FileSystemLoader(Path(__file__).parent)
_PAGE = jinja2.Environment(loader=_FILES, autoescape=True, undefined=jinja2.StrictUndefined).get_template("report.html")
_SCRIPTS = "<!-- scripts -->"


def build(lab: Lab) -> str:
    """On all rows, never an estimate. It lacks its scripts, which are large and always the same."""
    lab, work, numbers = lab.set(max_train=None, max_scored=None), state.visit().work, itertools.count()
    is_test, sweep, curves = lab.settings.reveal, lab.sweep(), _exact_part(k_curves(lab))
    result = lab.evaluation() if is_test else lab.validation()

    def chart(figure: Figure) -> Markup:
        look = {"include_plotlyjs": False, "full_html": False, "div_id": f"chart{next(numbers)}", "validate": False}
        return Markup(to_plotly(to_json(figure)).to_html(config("chart") | {"displayModeBar": False}, **look))

    return _PAGE.render(
        lab=lab,
        chart=chart,
        table=lambda *given, **look: Markup(markup.table(*given, **look)),
        question=report.question(lab.data),
        headline=checklist.headline(lab),
        score_chart=checklist.score_chart(lab),
        footnotes=report.footnotes(lab.spec, lab.measure, lab.sizes[1], work.looks, is_test=is_test),
        checks=checklist.checks(lab, lab),
        split=report.split(lab.split),
        best_k=choose_k.best_k(sweep, lab.baselines().majority(), lab.data.truth),
        k_chart=k_curve(curves, lab.k),
        k_key=curves.key,
        findings=compute(findings_under, lab.data, lab.plan),
        errors=_errors(lab, result),
        cutoff=_cutoff(lab),
        attempts=attempts_table(lab) if work.attempts else pd.DataFrame(),
        map=_map(lab),
        features=report.features(lab.data),
        class_sizes=pd.DataFrame(lab.data.class_counts.items(), columns=["class", "rows"]),
        settings=_settings(lab),
    )


def with_scripts(page: str) -> bytes:
    return page.replace(_SCRIPTS, f"<script>{get_plotlyjs()}</script>", 1).encode()


def _exact_part(curves: KCurves) -> KCurves:
    whole, exact = curves.whole, slice(curves.whole.exact_to)
    return replace(curves, whole=replace(whole, ks=whole.ks[exact], scores=whole.scores[exact]))


def _errors(lab: Lab, result: knn.Evaluation) -> dict[str, Any]:
    is_test = lab.settings.reveal
    rows = verdict.rows_of(result, is_test=is_test)
    if lab.task.votes:
        return {"text": verdict.found_by_class(result, rows), "charts": [charts.confusion(result)]}
    spread = lab.validation().residual_range
    drawn = [charts.predicted_against_actual(result), charts.residuals(result, spread)]
    return {"text": verdict.misses(result, rows, spread, is_test=is_test), "charts": drawn}


def _cutoff(lab: Lab) -> dict[str, Any] | None:
    if not lab.task.votes or lab.spec.cutoff is None:
        return None
    results = {False: lab.validation()} | ({True: lab.evaluation()} if lab.settings.reveal else {})
    texts = [verdict.at_cutoff(each, verdict.rows_of(each, is_test=is_test)) for is_test, each in results.items()]
    return {"texts": texts, "chart": charts.precision_and_recall(knn.cutoff_curve(results[False]), results[False])}


def _map(lab: Lab) -> dict[str, Any]:
    try:
        panel = maps.panel(lab)
    except knn.KnnError as error:
        return {"viewer": None, "notes": [f"There is no map. {error}"]}
    url = "data:application/octet-stream;base64," + base64.b64encode(panel.picture.blob).decode()
    return {
        "viewer": component.describe([panel], [url], lab.k, reveal=lab.settings.reveal) | {"hint": "", "scale": 1},
        "notes": maps.how_to_read(panel),
        "style": Markup(component.STYLE),
        "script": Markup(component.SCRIPT.replace("export default function", "function mount")),
    }


def _settings(lab: Lab) -> pd.DataFrame:
    """Those that bear on this model and this split."""
    spec, votes = lab.spec, lab.task.votes
    bearing = {
        "scaling": spec.metric != "gower",
        "p": spec.metric == "minkowski",
        "keep": spec.reduce != "none",
        "interest": votes and (lab.measure.of_one_class or spec.cutoff is not None),
        "cutoff": votes and spec.cutoff is not None,
        "test_share": lab.data.tested is None,
        **dict.fromkeys(["ties", "balance", "stratify"], votes),
    }
    names = ["k", "measure", *(name for name in OPTIONS if hasattr(spec, name) or hasattr(lab.plan, name))]
    used = lab.set(k=lab.k, measure=lab.measure.name, by=lab.split.by, scheme=lab.split.plan.scheme).settings
    values = {name: used.get(name) for name in names if bearing.get(name, True)}
    if "interest" in values:
        values["interest"] = classes.of_interest(lab.validation())["class"]
    rows = [(OPTIONS[name].label, (OPTIONS[name].choices or {}).get(value, value)) for name, value in values.items()]
    return pd.DataFrame(rows, columns=["setting", "value"])
