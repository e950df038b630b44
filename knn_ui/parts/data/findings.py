"""The check-up: what was changed or looks wrong, each with its fix."""

from collections.abc import Sequence

import streamlit as st

from knn_core import KnnError
from knn_core.checkup.checks import dominant_feature
from knn_core.data import Finding, Fix
from knn_core.splits import findings_under
from knn_ui.jobs.cache import compute
from knn_ui.parts.controls import setter
from knn_ui.session import loading
from knn_ui.session.lab import Lab
from knn_ui.wording.text import md


def of_set_up(lab: Lab) -> list[Finding]:
    """The findings that are true under these settings."""
    unscaled = lab.spec.scaling == "none" and lab.spec.metric != "gower"
    dominant = compute(dominant_feature, lab.data) if unscaled else None
    try:
        found = compute(findings_under, lab.data, lab.plan)
    except KnnError:  # whatever needs the split says why there is none
        found = lab.data.findings
    return [dominant, *found] if dominant else list(found)


def show_findings(findings: Sequence[Finding]) -> None:
    for place, finding in enumerate(findings):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            badge = ":orange-badge[Warning]" if finding.severity == "warning" else ":gray-badge[Note]"
            st.markdown(f"{badge} **{md(finding.message)}** {md(finding.reason)}", width="stretch")
            if finding.fix:
                fix_button(finding.fix, f"fix {place} {finding.code}")
            elif finding.code == "dominant_feature":
                st.button("Turn scaling on", on_click=setter(scaling="standard"))


def fix_button(fix: Fix, key: str) -> None:
    st.button(md(fix.label), key=key, on_click=loading.choose, args=(fix.choices,))
