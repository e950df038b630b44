"""The verdict on a model: its score beside its rivals', and the checklist."""

import streamlit as st

import knn_core as knn
from knn_core.evaluation import checklist
from knn_core.evaluation.baselines import Baselines
from knn_ui.charts import verdict as charts
from knn_ui.charts.figure import Figure
from knn_ui.parts import blocks
from knn_ui.parts.compare.attempts import pin_button
from knn_ui.parts.estimate import affordable
from knn_ui.session import address, state
from knn_ui.session.lab import Lab
from knn_ui.wording import sentences, verdict
from knn_ui.wording.text import counted, md

_REMEDIES: dict[str, tuple[str, dict[str, object], str]] = {
    "scale": ("verdict", {"scaling": "standard"}, "Scale them"),
    "choose_k": ("choose_k", {"choose_k": "best"}, "Choose k"),
    "baseline": ("compare", {"compare": "setup"}, "Find a better set-up"),
    "classes": ("verdict", {"verdict": "errors"}, "See the errors"),
    "features": ("compare", {"compare": "features"}, "See the features"),
    "test_size": ("choose_k", {"choose_k": "luck"}, "See split luck"),
}
_NEXT: dict[str, tuple[dict[str, object], str]] = {
    "Predict a row": ({"predict": "row"}, ":material/edit:"),
    "Predict a file": ({"predict": "file"}, ":material/table:"),
    "Code and report": ({"predict": "code"}, ":material/download:"),
}


def show_verdict(whole: Lab) -> None:
    lab = affordable(whole, "test" if whole.settings.reveal else "sweep")
    blocks.lead(headline(lab))
    score, checks = st.columns([5, 6], gap="large")
    with score:
        blocks.chart(score_chart(lab), "The score beside its rivals")
        blocks.note(*footnotes(lab))
    with checks:
        st.header("Checklist", anchor=False)
        validated = affordable(whole, "sweep") if lab.settings.reveal else lab
        show_checklist(validated, affordable(whole, "checklist"))
    show_why_balanced(validated)
    with st.container(horizontal=True):
        pin_button()
        for label, (settings, icon) in _NEXT.items():
            _go_button(label, "predict", settings, icon=icon)


def headline(lab: Lab) -> str:
    if lab.settings.reveal:
        return verdict.on_test(lab.evaluation(), lab.measure, _rivals(lab))
    return verdict.by_cv(lab.sweep(), lab.k, _rivals(lab))


def score_chart(lab: Lab) -> Figure:
    sweep, rivals, names = lab.test_sweep() if lab.settings.reveal else lab.sweep(), _rivals(lab), lab.task.rivals
    scores = {"k-NN": sweep.score_at(sweep.capped(lab.k))}
    if rivals:
        scores |= {names["linear"].capitalize(): rivals.linear(), names["constant"].capitalize(): rivals.majority()}
    if not lab.settings.reveal:
        return charts.scores_side_by_side(scores, lab.measure, "cross-validated")
    interval = lab.evaluation().interval_of(lab.measure.name) if rivals else None
    return charts.scores_side_by_side(scores, lab.measure, "test rows", interval)


def footnotes(lab: Lab) -> list[str]:
    notes = [f"{lab.measure.label} is {lab.measure.meaning}.", f"The model: {sentences.short_model(lab.spec)}."]
    notes += ["Guessing and the linear model join it in the run on all rows."] * bool(lab.plan.max_train)
    if not lab.settings.reveal:
        return [*notes, f"Reveal the {counted(lab.sizes[1], 'test row')} once you have settled on it."]
    result, measures = lab.evaluation(), [lab.task.measure(name) for name in lab.task.measures]
    scores = [f"{each.title} {result.score(each.name):,.4f}" for each in measures if not each.of_one_class]
    return [*notes, f"On the test rows: {', '.join(scores)}."]


def show_why_balanced(lab: Lab) -> None:
    if lab.spec.balance and (rare := knn.starting_point(lab.data).rare):
        plain, balanced = (lab.set(balance=balance, cutoff=None).validation() for balance in (False, True))
        st.info(md(verdict.balanced_start(plain, balanced, rare)), icon=":material/balance:")


def checks(lab: Lab, for_features: Lab) -> list[checklist.Check]:
    """`for_features` may sample fewer rows, since trying fewer features is the slow part."""
    sweep, kept = lab.sweep(), None if lab.spec.learns else for_features.keep_curve("select")
    k = sweep.capped(lab.k)
    return checklist.checklist(lab.split, lab.spec, k, sweep, lab.baselines(), kept, for_features.sweep())


def show_checklist(lab: Lab, for_features: Lab, *, remedies: bool = True) -> None:
    with st.container(gap="xsmall", key="checklist"):
        for check in checks(lab, for_features):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                mark = ":green-badge[✓ Yes]" if check.passed else ":red-badge[✗ No]"
                st.markdown(f"{mark} **{check.title}.** {md(check.detail)}", width="stretch")
                page, settings, label = _REMEDIES[check.code]
                has_no_luck = check.code == "test_size" and lab.split.splitter.forward  # time has one split
                if remedies and not check.passed and not has_no_luck:
                    _go_button(label, page, settings)


def _rivals(lab: Lab) -> Baselines | None:
    """A model that holds only a sample of the rows is not judged against them."""
    return None if lab.plan.max_train else lab.baselines(on_test=lab.settings.reveal)


def _go_button(label: str, page: str, settings: dict[str, object], icon: str | None = None) -> None:
    if st.button(label, icon=icon):
        state.visit().change(**settings)
        address.go_to(page)
