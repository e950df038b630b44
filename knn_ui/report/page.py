"""A self-contained HTML report."""

import base64
import json
from html import escape
from pathlib import Path
from string import Template

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from knn_core import Dataset
from knn_ui.charts.figure import config
from knn_ui.charts.verdict import confusion
from knn_ui.parts import checklist, maps
from knn_ui.parts.k_curve import k_chart
from knn_ui.session.lab import Lab
from knn_ui.session.settings import OPTIONS, Settings
from knn_ui.viewer import component
from knn_ui.wording.choose_k import best_k

_PAGE = Template(Path(__file__).with_name("report.html").read_text("utf-8"))
_SCRIPTS = "<!-- scripts -->"


def build(data: Dataset, settings: Settings) -> str:
    """Without its scripts, which are large and always the same."""
    lab = Lab(data, settings)
    panel, sweep = maps.panel(lab), lab.sweep()
    url = "data:application/octet-stream;base64," + base64.b64encode(panel.picture.blob).decode()
    viewer = component.describe([panel], [url], lab.k, reveal=settings.reveal)
    return _PAGE.substitute(
        name=escape(data.name),
        data=_data_summary(lab),
        findings=_items([str(finding) for finding in data.findings] or ["Nothing here would fool k-NN."]),
        settings=_settings(lab),
        curve=_paragraph(best_k(sweep)) + _chart(k_chart(lab), "curve"),
        reading=_paragraph(*maps.how_to_read(panel)),
        verdict=_verdict(lab),
        viewer_style=component.STYLE,
        viewer_script=component.SCRIPT.replace("export default function", "function mount"),
        viewer_data=json.dumps(viewer | {"hint": "", "scale": 1}).replace("<", "\\u003c"),
    )


def with_scripts(page: str) -> bytes:
    return page.replace(_SCRIPTS, f"<script>{get_plotlyjs()}</script>", 1).encode()


def _data_summary(lab: Lab) -> str:
    data, (train, test), plan = lab.data, lab.sizes, lab.plan
    counts = pd.DataFrame(data.class_counts.items(), columns=["class", "rows"])
    estimate = f"Scores are estimates, from at most {plan.max_scored:,} scored rows." if plan.max_scored else ""
    text = _paragraph(
        f"{data.n_rows:,} rows, of which {train:,} train and {test:,} test. The target is “{data.target}”.",
        estimate,
    )
    return text + _paragraph(f"Features: {', '.join(data.features)}.") + counts.to_html(index=False, border=0)


def _settings(lab: Lab) -> str:
    unused = {
        "k_max",
        "reveal",
        "projector",
        "p" * (lab.spec.metric != "minkowski"),
        "keep" * (lab.spec.reduce == "none"),
    }
    values = {
        name: lab.set(k=lab.k).settings.get(name)
        for name, each in OPTIONS.items()
        if each.page is None and name not in unused
    }
    rows = [(OPTIONS[name].label, (OPTIONS[name].choices or {}).get(value, value)) for name, value in values.items()]
    return pd.DataFrame(rows, columns=["setting", "value"]).to_html(index=False, border=0)


def _verdict(lab: Lab) -> str:
    checks = _items([f"{'✓' if c.passed else '✗'} {c.title}. {c.detail}" for c in checklist.checks(lab, lab)])
    result = lab.evaluation() if lab.settings.reveal else lab.validation()
    return (
        _paragraph(checklist.headline(lab))
        + (_chart(confusion(result), "confusion") if lab.task.votes else "")
        + checks
    )


def _chart(figure: go.Figure, name: str) -> str:
    return str(figure.to_html(config(name), include_plotlyjs=False, full_html=False, div_id=name, validate=False))


def _paragraph(*texts: str) -> str:
    return f"<p>{escape(' '.join(texts))}</p>"


def _items(texts: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>"
