"""The curse of dimensionality, for the page and the lesson."""

import streamlit as st

import knn_core as knn
from knn_core.evaluation.dimensions import Curse, feature_counts, on_all_columns
from knn_ui.charts import noise as charts
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.session.lab import Lab
from knn_ui.wording import noise as words


def features_shown(lab: Lab) -> int:
    """The least count on offer that reaches the setting. Until that is set, one with enough junk to tell."""
    counts = feature_counts(lab.data)
    wanted = lab.settings.dimensions or max(50, 1.5 * counts[0])
    return next((count for count in counts if count >= wanted), counts[-1])


def curse(lab: Lab) -> Curse:
    setup, draws = (lab.data, on_all_columns(lab.spec), lab.plan), 3 if lab.is_small else 1
    return compute(knn.curse_of_dimensions, *setup, lab.settings.k_max, draws, measure=lab.measure.name)


def show_dimensions(lab: Lab) -> None:
    found, linear = curse(lab), lab.task.rivals["linear"]
    at = found.features.tolist().index(features_shown(lab))
    blocks.lead(words.race(found, at, linear), key="_dimensions")
    distances, edges, scores = st.columns(3)
    with distances:
        blocks.chart(charts.distance_histograms(found, at), "Distances between rows")
        blocks.note(words.closing_in(found, at))
    with edges:
        blocks.chart(charts.cube_edges(found, at), "The edge of a neighbourhood")
        blocks.note(words.edge(found, at))
    with scores:
        blocks.chart(charts.race(found, at, linear), "Score against features")
        blocks.download("This table as CSV", "Score against features", found.to_frame)
