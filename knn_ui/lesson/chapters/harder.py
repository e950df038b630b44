"""Data on which plain k-NN, or its plain score, misleads."""

from dataclasses import replace

import streamlit as st

from knn_core.evaluation import classes
from knn_core.evaluation.extrapolation import extrapolation
from knn_core.loading.simulation import Simulation
from knn_ui.charts import noise as noise_charts
from knn_ui.charts import verdict as verdict_charts
from knn_ui.charts.figure import with_layout
from knn_ui.jobs.cache import compute
from knn_ui.lesson import datasets
from knn_ui.lesson.step import Answer, Chapter, Step, band, plain, settings
from knn_ui.parts import blocks
from knn_ui.parts.curves.dimensions import curse
from knn_ui.parts.map import maps
from knn_ui.session import address, loading, state, uploads
from knn_ui.session.lab import Lab
from knn_ui.session.settings import Settings
from knn_ui.session.sources import Source
from knn_ui.viewer.component import Panel


class Rare(Step):
    name = "rare"
    story = (
        "Fraud, faults and diseases are rare, and they are just what we want to find. In this made-up data, about "
        "one row in twenty is of the rare class, B."
    )
    guesses = "Fewer than half", "About two in three", "Nearly all"
    question = "k-NN is right on {accuracy:.1%} of all rows. How many of the rare ones does it find?"
    source = Source("two_gaussians", simulation=Simulation("two_gaussians", rows=900, noise=0.8, balance=0.05))
    set_up = settings(k=15, verdict="errors")
    page = "verdict"

    def ask(self, lab: Lab) -> str:
        return self.question.format(accuracy=lab.validation().accuracy)

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return plain(maps.panel(lab, "Plain votes")), plain(maps.panel(lab.set(balance=True), "Balanced votes"))

    def answer(self, lab: Lab) -> Answer:
        results = lab.validation(), lab.set(balance=True).validation()
        before, after = (classes.of_interest(each) for each in results)
        return Answer(
            band(before.recall, 0.5, 0.85),
            f"Always naming the common class would be right {lab.rival('constant').best_score:.1%} of the time, so "
            "accuracy hides the failure. **Balanced votes** let a rare neighbour count for more. The price is false "
            f"alarms: {after.predicted - after.found} in place of {before.predicted - before.found}, by "
            "cross-validation.",
            (
                (f"{before.found} of {before.rows}", "found by plain votes"),
                (f"{after.found} of {after.rows}", "by balanced votes"),
            ),
        )


class Amounts(Step):
    name = "amounts"
    story = (
        "k-NN can predict an amount too, such as a price. The neighbours do not vote: it takes their **average**. "
        "That is **regression**.\n\n"
        "**Point at the curve** to see who is averaged, and drag k to smooth it."
    )
    question = "The data climbs to the right. What does k-NN predict far beyond its end?"
    guesses = "It falls back", "It stays flat", "It keeps climbing"
    source = Source("line", simulation=Simulation("line", rows=150))
    set_up = settings(k=9, measure="rmse", verdict="errors")
    page = "verdict"

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return (plain(maps.panel(lab)),)

    def answer(self, lab: Lab) -> Answer:
        found = compute(extrapolation, *lab.setup, lab.k)
        beyond, where = found.knn[found.values >= found.seen[1]], f"at {found.feature} = {found.values[-1]:.1f}"
        return Answer(
            band(beyond[-1] - beyond[0], -1e-9, 1e-9),
            f"However far you go, the same {lab.k} rows are the nearest. An average never leaves the range of what "
            "it averages, so k-NN **cannot extrapolate**. A straight line can, rightly or wrongly.",
            ((f"{found.knn[-1]:.2f}", f"k-NN, {where}"), (f"{found.linear[-1]:.2f}", "a straight line")),
        )

    def after(self, lab: Lab) -> None:
        found, linear = compute(extrapolation, *lab.setup, lab.k), lab.task.rivals["linear"].capitalize()
        chart = verdict_charts.beyond_the_data(found, lab.data.target, linear)
        across = chart["layout"]["xaxis"] | {"title": {"text": found.feature}}
        blocks.chart(with_layout(chart, xaxis=across), "Predictions beyond the data")
        super().after(lab)


class Dimensions(Step):
    name = "dimensions"
    story = (
        "With two features, your nearest neighbour is right beside you, and the farthest row is across the map. Each "
        "feature that we add is one more direction in which two rows can differ."
    )
    question = "With {lab.settings.dimensions} features, how does the nearest row compare with the farthest?"
    guesses = "It is still far closer", "About a third as far", "Well over half as far"
    source = Source("rings", simulation=Simulation("rings", rows=300, noise=0.25))
    set_up = settings(noise="dimensions", dimensions=200)
    page = "noise"

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return (plain(maps.panel(lab)),)

    def answer(self, lab: Lab) -> Answer:
        found = curse(lab)
        ratio = found.distances.ratio
        return Answer(
            band(ratio[-1], 0.2, 0.55),
            "When every row is about equally far away, “nearest” means little. This is the **curse of "
            f"dimensionality**. The added features are random, and cross-validated accuracy goes from "
            f"{found.knn[0]:.1%} to {found.knn[-1]:.1%}.",
            tuple((f"{ratio[at]:.0%}", f"as far, with {found.features[at]} features") for at in (0, -1)),
        )

    def after(self, lab: Lab) -> None:
        found, distances, scores = curse(lab), *st.columns(2)
        last, linear = len(found.features) - 1, lab.task.rivals["linear"]
        with distances:
            blocks.chart(with_layout(noise_charts.distance_histograms(found, last), height=460), "Distances")
        with scores:
            blocks.chart(with_layout(noise_charts.race(found, last, linear), height=460), "Score against features")


class Shuffling(Step):
    name = "shuffling"
    story = (
        f"In this made-up study, {datasets.PEOPLE} patients were each measured {datasets.VISITS} times. Every clump "
        "of dots is one patient, and hollow dots are held out. We shuffle the rows and cross-validate, as usual."
    )
    question = "It scores {accuracy:.1%}. How will it do on a patient it has never met?"
    guesses = "About like tossing a coin", "A little worse", "Just as well"
    set_up = settings(by="rows", view="features")
    page = "verdict"

    def lab(self) -> Lab:
        return Lab(compute(datasets.study), Settings().set(**self.set_up))

    def ask(self, lab: Lab) -> str:
        return self.question.format(accuracy=lab.sweep().score_at(lab.k))

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        shuffled, apart = maps.panel(lab, "Shuffled rows"), maps.panel(lab.set(by="subjects"), "Whole patients")
        return tuple(replace(plain(each, "right"), is_plain=False) for each in (shuffled, apart))

    def answer(self, lab: Lab) -> Answer:
        shuffled, apart = (lab.set(by=by).sweep().score_at(lab.k) for by in ("rows", "subjects"))
        return Answer(
            band(apart, 0.65, shuffled - 0.02),
            "We drew each diagnosis by lot, so there was nothing to learn. After a shuffle, a hidden row's neighbours "
            "are the same patient's other rows. **Hold out whole patients**; in a recording, whole stretches of time.",
            ((f"{shuffled:.1%}", "on shuffled rows"), (f"{apart:.1%}", "on new patients")),
        )

    def show_link(self, lab: Lab, label: str) -> None:
        """No sample holds the study, so it opens as the visitor's own file."""
        if st.button(label, icon=":material/arrow_forward:", type="tertiary"):
            visit = state.visit()
            held = uploads.hold(visit, "study.csv", datasets.study_file())
            loading.pick(replace(held, choices=datasets.STUDY_CHOICES))
            loading.settle(visit)
            visit.change(spec=lab.spec, plan=replace(lab.plan, by="subjects"), k=lab.k, measure=lab.measure.name)
            address.go_to(self.page)


CHAPTER = Chapter(
    "Harder data",
    ":material/scatter_plot:",
    "A rare class, an amount to predict, too many dimensions, and a shuffle that cheats.",
    (Rare(), Amounts(), Dimensions(), Shuffling()),
)
