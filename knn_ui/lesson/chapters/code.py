"""k-NN from scratch, beside scikit-learn's."""

import inspect

import streamlit as st

import knn_core as knn
from knn_core import Dataset, ModelSpec, SplitPlan
from knn_core.engine import reference
from knn_ui.jobs.cache import compute
from knn_ui.lesson.step import Answer, Chapter, Step, band
from knn_ui.parts.map import maps
from knn_ui.session.lab import Lab, trained_model
from knn_ui.viewer.component import Panel

_CODE = inspect.getsource(reference.predict)


class Code(Step):
    name = "code"
    story = (
        "All of k-NN is four steps: **measure** the distance to every known row, **sort** them, **keep** the k "
        "nearest, and let those **vote**. Here they are in NumPy."
    )
    question = "On new wines, how often does this code agree with scikit-learn, the standard library for the job?"
    guesses = "About half the time", "Most of the time", "Every time"

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return (maps.panel(lab),)

    def answer(self, lab: Lab) -> Answer:
        same, result = compute(_agreeing_rows, *lab.setup, lab.k), lab.evaluation()
        return Answer(
            band(same, 0.7 * result.total, result.total - 1),
            f"Both ran on this server, with k = {lab.k} on the scaled wines. A library adds speed, and no secret.",
            ((f"{same} of {result.total}", "answers agree"), (f"{result.accuracy:.4f}", "test accuracy")),
        )

    def before(self, lab: Lab) -> None:
        self.after(lab)

    def after(self, lab: Lab) -> None:
        st.code(_CODE, "python", line_numbers=True)
        super().after(lab)


def _agreeing_rows(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> int:
    from sklearn.neighbors import KNeighborsClassifier  # slow to import, and the first screen does without it

    model = trained_model(data, spec, plan)
    queries = model.points_of(knn.split_rows(data, plan).test)
    theirs = KNeighborsClassifier(k).fit(model.train, model.targets).predict(queries)
    return int((reference.predict(model.train, model.targets, queries, k) == theirs).sum())


CHAPTER = Chapter("From scratch", ":material/code:", "The whole method in a few lines of Python.", (Code(),))
