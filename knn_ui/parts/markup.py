"""Small tables and meters as plain HTML, which a browser shows many times sooner than a grid or a chart."""

from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd

from knn_core.columns.dates import date_text
from knn_ui.charts.palette import MAIN, RIVAL, class_styles, glyph

_MOST_METERS, _MOST_FEATURES = 6, 15


def table(frame: pd.DataFrame, name: str, scores: Sequence[str] = ()) -> str:
    """A named index is shown as the first column."""
    columns = [(frame.index.name, frame.index)] if frame.index.name else []
    columns += list(frame.items())
    kinds = [' class="number"' if values.dtype.kind in "fiu" else "" for _, values in columns]
    head = "".join(f"<th{kind}>{escape(str(title))}</th>" for (title, _), kind in zip(columns, kinds, strict=True))
    cells = [
        [f"<td{kind}>{_cell(value, title in scores)}</td>" for value in values.tolist()]
        for (title, values), kind in zip(columns, kinds, strict=True)
    ]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    frame_of_it = f'class="knn-table" role="region" tabindex="0" aria-label="{escape(name)}"'
    return f"<div {frame_of_it}><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"


def vote_meters(classes: Sequence[str], shares: pd.Series) -> str:
    """`shares` is indexed by class code."""
    styles = class_styles(classes)
    rows = ((f"{classes[code]} {glyph(styles[code])}", share, styles[code]["colour"]) for code, share in shares.items())
    return _meters("Share of the vote", rows)


def distance_meters(shares: pd.DataFrame) -> str:
    rows = ((feature, share, MAIN) for feature, share in shares.head(_MOST_METERS).itertuples(index=False))
    return _meters("Share of the distance to these neighbours", rows)


def scaling_meters(shares: pd.DataFrame) -> tuple[str, str]:
    """For the raw features, named with their ranges, and for the scaled ones."""
    top = list(shares.head(_MOST_FEATURES).itertuples())
    spans = ["" if pd.isna(row.lowest) else f" ({row.lowest:,.8g} to {row.highest:,.8g})" for row in top]
    raw = ((row.feature + span, row.raw_share, RIVAL) for row, span in zip(top, spans, strict=True))
    scaled = ((row.feature, row.scaled_share, MAIN) for row in top)
    return _meters("Share of the distance, raw", raw), _meters("Share of the distance, scaled", scaled)


def _meters(title: str, rows: Iterable[tuple[str, float, str]]) -> str:
    meters = "".join(
        f'<span>{escape(name)}</span><div><i style="width:{share:.1%};background:{colour}"></i></div><b>{share:.0%}</b>'
        for name, share, colour in rows
    )
    return f'<div class="knn-meters"><p>{title}</p>{meters}</div>'


def _cell(value: object, is_score: bool) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4f}" if is_score and abs(value) < 1e10 else f"{value:.10g}"
    return date_text(value) if isinstance(value, pd.Timestamp) else escape(str(value))
