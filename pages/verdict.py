"""How good the model is, where it fails, and whether the result can be trusted."""

import streamlit as st

from knn_core import Evaluation
from knn_core.evaluation import classes
from knn_core.evaluation.budget import Workload
from knn_core.evaluation.timing import prediction_times
from knn_ui.charts import bars, curves, grids
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, experiments, maps
from knn_ui.parts.controls import tabs
from knn_ui.parts.estimate import affordable
from knn_ui.parts.reveal import reveal_button
from knn_ui.session import lab as labs
from knn_ui.session.lab import Lab
from knn_ui.wording import sentences
from knn_ui.wording.text import counted


def by_class(lab: Lab) -> None:
    result = lab.evaluation()
    matrix, recall = st.columns(2)
    with matrix:
        blocks.chart(grids.confusion(result), "Confusion matrix", lambda: classes.confusion_frame(result))
    with recall:
        chart = bars.class_bars(
            lab.data.classes,
            classes.by_class(result).recall.dropna(),
            "Recall: the share of the class that is found",
            ".0%",
        )
        blocks.chart(chart, "Recall by class", lambda: classes.by_class(result))


def by_share(lab: Lab) -> None:
    table = classes.by_share(lab.evaluation())
    share, rows, right, _ = table.iloc[-1]
    blocks.lead(
        f"With a vote share near {share:.0%}, {right:,.0f} of {rows:,.0f} answers are right.",
        "A vote share is not a probability.",
        key="_tab",
    )
    blocks.chart(curves.share_curve(table), "Vote share against how often it is right", lambda: table)


def list_mistakes(lab: Lab, result: Evaluation, name: str) -> None:
    if len(wrong := result.mistakes()):
        blocks.table(wrong, name, scores=["vote_share"])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            lines = wrong.line.head(2000).to_dict()
            row = st.selectbox("Explain", lines, format_func=lambda row: f"Line {lines[row]}", width=200)
            blocks.download("This table as CSV", name, result.mistakes)
        maps.explain_line(lab, row)


def wrong_rows(lab: Lab) -> None:
    result = lab.evaluation()
    blocks.lead(f"The model is wrong on {counted(len(result.mistakes()), 'test row')}.", key="_tab")
    list_mistakes(lab, result, "Wrong rows")


def doubtful_labels(lab: Lab) -> None:
    result = lab.outvoted()
    blocks.lead(
        f"The neighbours contradict the label of {len(result.mistakes()):,} of {result.total:,} training rows.",
        "The surest cases may be mislabelled.",
        key="_tab",
    )
    list_mistakes(lab, result, "Doubtful labels")


def speed(lab: Lab) -> None:
    table = compute(prediction_times, *lab.setup, min(5, lab.sizes[0]))
    rows, time = table.iloc[-1]
    blocks.lead(
        f"With {rows:,.0f} training rows, finding one row's nearest five takes {time:.2g} microseconds on this server.",
        key="_tab",
    )
    blocks.chart(curves.time_curve(table), "Prediction time against training size", lambda: table)
    blocks.note(
        "k-NN does its work when it predicts, so on large data more rows mean slower answers.",
        "With only a few hundred rows, fixed costs hide that: try the Digits sample.",
    )


whole = labs.current()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Verdict", anchor=False, width="stretch")
    reveal_button(whole, primary=True)
lab = affordable(whole, "verdict", Workload(searches=3, fits=2))
if lab.settings.reveal:
    result, rivals = lab.evaluation(), lab.baselines(on_test=True)
    blocks.lead(sentences.test_score(result), sentences.against_baselines(result.accuracy, rivals))
    with st.grid(4, min_column_width=140):
        st.metric("Test rows right", f"{result.right:,} of {result.total:,}", border=True)
        st.metric(
            "Balanced accuracy",
            f"{result.score('balanced_accuracy'):.4f}",
            border=True,
            help="The mean of the classes' recalls.",
        )
        st.metric("Mean vote share", f"{result.votes.shares.mean():.4f}", border=True)
        st.metric("Tied votes", f"{result.votes.tied.sum():,}", border=True)
    {
        "classes": by_class,
        "shares": by_share,
        "wrong": wrong_rows,
        "suspects": doubtful_labels,
        "time": speed,
    }[tabs("verdict")](lab)
else:
    blocks.lead(
        sentences.verdict_by_cv(lab.sweep(), lab.k, lab.baselines()),
        f"The {lab.sizes[1]:,} test rows give the final verdict: reveal them once you have settled on a model.",
    )
    {"suspects": doubtful_labels, "time": speed}[tabs("verdict", without=("classes", "shares", "wrong"))](lab)
st.header("Checklist", anchor=False)
experiments.show_checklist(lab, affordable(whole, "checklist", Workload(searches=20, fits=80)))
