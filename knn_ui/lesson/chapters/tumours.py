"""A published recipe for the Wisconsin breast cancer data, and what its shortcuts do."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from knn_core import Dataset, ModelSpec, SplitPlan
from knn_core.evaluation.luck import evaluate_over_seeds
from knn_ui.jobs.cache import compute
from knn_ui.lesson import drawings
from knn_ui.lesson.step import Answer, Chapter, Step, band, settings
from knn_ui.parts import blocks, markup
from knn_ui.parts.compare import pairs
from knn_ui.session import loading
from knn_ui.session.lab import Lab, trained_model
from knn_ui.session.sources import Source

SEEDS = 25
_RECIPE = settings(
    scaling="none", gaps="code", ties="nearest", test_share=0.4, stratify=False, group_identical=False, reveal=True
)


class TheId(Step):
    name = "tumours"
    story = (
        "Here k-NN tells benign tumours from malignant ones, in {lab.data.n_rows} biopsies from "
        "Wisconsin. The recipe: drop the id, write -99999 for each missing value, skip scaling, use k = {lab.k}, and "
        "test on {lab.plan.test_share:.0%} of the rows."
    )
    question = "What if we forget to drop the id?"
    guesses = "Nothing: it is only one column", "A little worse", "Worse than always saying benign"
    source = Source("breast_cancer")
    set_up = _RECIPE
    page = "verdict"

    def answer(self, lab: Lab) -> Answer:
        written, _, with_id = (table.accuracy.mean() for table in _runs(lab).values())
        coded, median = (compute(_gap_neighbours, *each.setup, lab.k) for each in (lab, lab.set(gaps="median")))
        benign = max(lab.data.class_counts.values()) / lab.data.n_rows
        return Answer(
            2 if with_id < benign else band(written - with_id, 0.02),
            "Unscaled, the id swamps the nine grades.\n\n"
            f"So does -99999: {coded:.0%} of the neighbours of a row with a missing value have one too, against "
            f"{median:.0%} with the median in its place. Few rows miss a value, so the score hides it.",
            ((f"{written:.3f}", "as written"), (f"{with_id:.3f}", "with the id"), (f"{benign:.3f}", "always benign")),
        )

    def before(self, lab: Lab) -> None:
        biopsies = _with_id(lab).data.preview(8)
        rows = biopsies.T.set_axis([f"Biopsy {number + 1}" for number in range(len(biopsies))], axis=1)
        blocks.table(rows.rename_axis("column"), "The first biopsies")
        blocks.note("Nine features are graded from 1 to 10. Class 2 is benign, and 4 malignant.")

    def after(self, lab: Lab) -> None:
        rows = [
            (name, *(f"{runs[column].mean():.3f} ± {runs[column].std():.3f}" for column in ("accuracy", "vote_share")))
            for name, runs in _runs(lab).items()
        ]
        st.html(markup.scaling_meters(pairs.distance_shares(_with_id(lab)))[0])
        blocks.table(pd.DataFrame(rows, columns=["recipe", "accuracy", "mean vote share"]), "The recipe and variants")
        blocks.note(f"On the test rows: mean ± standard deviation over {SEEDS} random splits.")


class Confidence(Step):
    name = "confidence"
    story = (
        "The tumour recipe gives each answer a “confidence”: the winner's share of the {lab.k} votes. A tie goes "
        "to the nearest tied neighbour, though with two classes an odd k never ties."
    )
    question = "Of the wrong answers, how many were unanimous?"
    guesses = "More than one in ten", "A few in a hundred", "None"
    source = TheId.source
    set_up = settings(**_RECIPE, verdict="cutoff")
    page = "verdict"

    def answer(self, lab: Lab) -> Answer:
        runs = _runs(lab)["As written"]
        unanimous = runs.wrong_and_unanimous.sum() / runs.wrong.sum()
        return Answer(
            2 - band(unanimous, 0, 0.1),
            f"That is over {SEEDS} random splits. Neighbours can all agree and all be wrong. So this app says "
            "**vote share**: it is not a probability.",
            ((f"{unanimous:.1%}", "of wrong answers had every vote"),),
        )

    def before(self, lab: Lab) -> None:
        drawings.show_votes_won(lab.evaluation(), mark_wrong=False)

    def after(self, lab: Lab) -> None:
        drawings.show_votes_won(lab.evaluation(), mark_wrong=True)


def _with_id(lab: Lab) -> Lab:
    source = replace(TheId.source, choices=lab.data.choices.with_use("id", True))
    return replace(lab, data=loading.shared_dataset(source))


def _runs(lab: Lab) -> dict[str, pd.DataFrame]:
    variants = {
        "As written": lab,
        "The median in place of -99999": lab.set(gaps="median"),
        "With the id": _with_id(lab),
    }
    return {name: compute(evaluate_over_seeds, *each.setup, each.k, SEEDS) for name, each in variants.items()}


def _gap_neighbours(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> float:
    """Among the neighbours of rows with a missing value, the share that have one too."""
    model = trained_model(data, spec, plan)
    has_gap = np.isnan(data.X[model.rows].sum(axis=1))
    return float(has_gap[model.neighbors_of_own(np.flatnonzero(has_gap), k).indices].mean())


CHAPTER = Chapter(
    "A recipe for tumours",
    ":material/biotech:",
    "Breast cancer biopsies: an id column ruins the answers, and a unanimous vote can be wrong.",
    (TheId(), Confidence()),
)
