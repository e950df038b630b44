"""The core of the lesson, on penguins: the vote, overfitting, scaling and choosing k."""

from dataclasses import replace

import numpy as np

from knn_core.maps.explain import explain_values
from knn_ui.lesson import datasets, drawings
from knn_ui.lesson.step import Answer, Chapter, Step, band, plain, settings
from knn_ui.parts.compare import pairs
from knn_ui.parts.map import maps
from knn_ui.session import navigation
from knn_ui.session.lab import Lab
from knn_ui.session.settings import Settings
from knn_ui.session.state import Pick
from knn_ui.viewer.component import Panel

_HIDDEN = "right on hidden penguins"


class OnPenguins(Step):
    def lab(self) -> Lab:
        lab = Lab(datasets.readable(self.source), Settings().set(view="features", **self.set_up))
        return lab.set(k=lab.sweep().best_k) if self.at_best_k else lab


class Start(OnPenguins):
    name = "start"
    story = (
        "Each dot is a real penguin, placed by the length of its bill and its flipper. Penguins of one species sit "
        "close together.\n\n"
        "So to name a new penguin, find the few that are most like it, and **let them vote**. That is "
        "**k-nearest neighbours**, or k-NN: k is how many vote.\n\n"
        "**Point at the map, or touch it,** to see who votes there."
    )
    source = datasets.penguins("species", "bill_length_mm", "flipper_length_mm")
    set_up = settings(test_share=0, k=15)
    picked = Pick(spot=(45.0, 203.0), name="A new penguin")

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return (plain(maps.panel(lab, scored=False)),)

    def show_link(self, lab: Lab, label: str) -> None:
        full = Settings(k=self.with_own_k(lab).k, view="features")
        navigation.link_with(self.page, label, self.source, full)


class Vote(Start):
    name = "vote"
    story = (
        "A new penguin waddles in: the **?** on the map. We have measured its bill and its flipper, but nobody knows "
        "its species."
    )
    question = "Its {lab.k} nearest neighbours vote. Which species wins?"
    guesses = "Adelie", "Chinstrap", "Gentoo"
    set_up = settings(test_share=0, k=5)
    picked = Pick(spot=(44.5, 198.5), name="The new penguin")

    def answer(self, lab: Lab) -> Answer:
        why = explain_values(lab.model(), np.array(self.picked.spot), lab.k)
        votes, nearest = why.tally().neighbours.iloc[0], why.at(1).predicted
        alone = "agrees" if nearest == why.predicted else f"says {nearest}, and is outvoted"
        return Answer(
            self.guesses.index(why.predicted),
            f"The very nearest penguin {alone}.\n\n"
            "Now hold that vote at every spot, and paint the spot in the winner's colour. That makes the map. The "
            "line where the winner changes is the **decision boundary**. Zoom out, drag k, and watch it move.",
            ((f"{votes} of {lab.k}", f"vote {why.predicted}"),),
        )

    def before(self, lab: Lab) -> None:
        self.show_maps(lab, replace(self.panels(lab)[0], k=lab.k, is_asking=True))


class Islands(OnPenguins):
    name = "islands"
    story = (
        "A harder task: male or female, from the bill alone. With k = 1, every unusual penguin gets an **island** of "
        "its own. With k = {lab.k}, it is outvoted.\n\n"
        "To test a map, we hide some penguins and see whether it names them right."
    )
    question = "Which map is right more often on hidden penguins?"
    guesses = "The one with islands", "Neither: they are level", "The smooth one"
    source = datasets.penguins("sex", "bill_length_mm", "bill_depth_mm")
    set_up = settings(k=13, boundary="side", pair="k", other_k=1)

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return plain(maps.panel(lab), _HIDDEN), plain(maps.panel(lab, k=1), _HIDDEN)

    def answer(self, lab: Lab) -> Answer:
        one, many, own = lab.sweep().score_at(1), lab.sweep().score_at(lab.k), lab.training_sweep().score_at(1)
        return Answer(
            band(many - one, -0.02, 0.02),
            f"Yet k = 1 gets {own:.1%} of the penguins on its own map right: it has memorised them, flukes and all. "
            "That is **overfitting**. Drag k far to the right for the opposite fault, **underfitting**.",
            ((f"{many:.1%}", f"with k = {lab.k}"), (f"{one:.1%}", "with k = 1")),
        )

    def before(self, lab: Lab) -> None:
        self.show_maps(lab, *(replace(each, score=None, k=each.k or lab.k) for each in self.panels(lab)))


class Units(OnPenguins):
    name = "units"
    story = (
        "Male or female again, now from bill depth and body mass. k-NN sees only numbers, so to it a gram counts as "
        "much as a millimetre.\n\n"
        "**Point at the map.** Do those neighbours look like the nearest?"
    )
    question = "How much of the distance between penguins comes from body mass?"
    guesses = "About half", "About three quarters", "Nearly all of it"
    source = datasets.penguins("sex", "bill_depth_mm", "body_mass_g")
    set_up = settings(k=15, boundary="side", pair="scaling")

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        raw, scaled = maps.panel(lab.set(scaling="none"), "Unscaled"), maps.panel(lab, "Scaled")
        return plain(raw, _HIDDEN), plain(scaled, _HIDDEN)

    def answer(self, lab: Lab) -> Answer:
        widest, other = pairs.distance_shares(lab).itertuples()
        scaled, raw = pairs.paired(*pairs.scaled_and_raw(lab)).scores
        return Answer(
            band(widest.raw_share, 0.62, 0.88),
            f"Body mass makes up {widest.raw_share:.1%}: penguins differ by up to "
            f"{widest.highest - widest.lowest:,.0f} g, but by only {other.highest - other.lowest:.0f} mm. "
            "**Scaling** resizes both, so that a typical difference in each counts the same.",
            ((f"{raw:.1%}", "right unscaled"), (f"{scaled:.1%}", "right when scaled")),
        )

    def before(self, lab: Lab) -> None:
        super().before(lab.set(scaling="none"))


class BestK(OnPenguins):
    name = "best-k"
    story = (
        "Back to the bills. Which k should we use? The penguins that vote, the **training rows**, cannot tell us: "
        "each is its own nearest, so they favour k = 1.\n\n"
        "So we try every k on hidden penguins, taking turns to hide each part. That is **cross-validation**."
    )
    question = "From 1 to {lab.settings.k_max}, which k does best on the hidden penguins?"
    guesses = "The smallest", "Somewhere in between", "The largest"
    source = Islands.source
    set_up = settings(k_max=100)
    at_best_k = True
    page = "choose_k"

    def answer(self, lab: Lab) -> Answer:
        sweep = lab.sweep()
        best, last = sweep.best_k, len(sweep.ks)
        return Answer(
            band(best, 1, last - 1),
            "Too few voters follow every fluke; too many drown the neighbourhood in the crowd. No k suits all data, "
            "so let cross-validation choose.",
            tuple((f"{sweep.score_at(k):.1%}", f"right at k = {k}") for k in dict.fromkeys((1, best, last))),
        )

    def before(self, lab: Lab) -> None:
        drawings.show_k_lines(lab, "training", height=350)
        drawings.show_folds(lab.plan.folds, "penguins")

    def after(self, lab: Lab) -> None:
        drawings.show_k_lines(lab, "training", "held out", height=350)
        drawings.show_folds(lab.plan.folds, "penguins")


class Recap(Start):
    """The walk shows the other chapters in place of a picture."""

    name = "recap"
    story = (
        "1. **The nearest examples vote.** k-NN learns no rule: it only keeps the examples.\n"
        "2. **A small k overfits,** and a very large one underfits.\n"
        "3. **Scale the measurements,** or the units decide who is near.\n"
        "4. **Choose k on hidden examples,** by cross-validation.\n\n"
        "On the other pages, an example is a **row**, a measurement is a **feature**, and the answer is a **class**."
    )


CHAPTER = Chapter(
    "The idea",
    ":material/lightbulb:",
    "Ten minutes with penguins: the vote, overfitting, scaling and choosing k.",
    (Start(), Vote(), Islands(), Units(), BestK(), Recap()),
)
