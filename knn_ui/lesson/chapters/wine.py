"""Four traps on the wine data."""

import pandas as pd
import streamlit as st

from knn_ui.lesson import drawings
from knn_ui.lesson.step import Answer, Chapter, Step, band, settings
from knn_ui.parts import blocks
from knn_ui.parts.compare import pairs
from knn_ui.parts.curves.luck import split_luck
from knn_ui.parts.curves.noise import noise_curve, show_noise_curve, show_noise_grid
from knn_ui.parts.map import maps
from knn_ui.parts.verdict.checklist import checks, score_chart, show_checklist
from knn_ui.session.lab import Lab
from knn_ui.viewer.component import Panel
from knn_ui.wording.text import runs


class Wine(Step):
    name = "wine"
    story = (
        "This chapter walks into four traps on scikit-learn's wine data: {lab.data.n_rows} Italian wines "
        "of three kinds, with thirteen measurements each. A map can show only a slice of that.\n\n"
        "The model holds {lab.sizes[0]} **training rows**. Another {lab.sizes[1]}, the **test rows**, judge it."
    )
    question = "With k = 1, how many of its own training rows does it get right?"
    guesses = "All of them", "About nine in ten", "About half"

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return (maps.panel(lab),)

    def answer(self, lab: Lab) -> Answer:
        everything = lab.set(k_max=lab.sizes[0])
        own, unseen = everything.training_sweep(), everything.sweep()
        return Answer(
            band(1 - own.score_at(1), 0, 0.3),
            "Each row is its own nearest neighbour: memory, not skill. "
            f"At k = 2, {unseen.tie_shares[1]:.0%} of the votes tie. At k = {own.ks[-1]} everyone votes, the largest "
            f"class always wins, and the score is {own.scores[-1]:.4f}.",
            ((f"{own.score_at(1):.4f}", "on its own rows"), (f"{unseen.score_at(1):.4f}", "by cross-validation")),
        )


class Scaling(Step):
    name = "wine-scaling"
    story = (
        "The thirteen features come in very different units. This is the map that k-NN draws from the raw numbers, "
        "and it cuts across the three groups."
    )
    question = "At k = {lab.k}, how much accuracy does scaling add on the test rows?"
    guesses = "Next to none", "About 5 points", "More than 15 points"
    set_up = settings(reveal=True, boundary="side", pair="scaling")

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return maps.panel(lab.set(scaling="none"), "Raw", on=lab), maps.panel(lab, "Scaled")

    def answer(self, lab: Lab) -> Answer:
        scaled, raw = (each.evaluation().accuracy for each in pairs.scaled_and_raw(lab))
        shares = pairs.distance_shares(lab)
        widest, narrowest = shares.iloc[0], (shares.highest - shares.lowest).min()
        return Answer(
            band(scaled - raw, 0.02, 0.15),
            f"Raw, {widest.feature} runs from {widest.lowest:,.0f} to {widest.highest:,.0f}, while another feature "
            f"spans {narrowest:.1f}. So {widest.feature} makes up {widest.raw_share:.1%} of the distance.\n\n"
            "Fit the scaler on the training rows only, or the test rows **leak** into the model.",
            ((f"{raw:.4f}", "raw, on the test rows"), (f"{scaled:.4f}", "scaled")),
        )

    def before(self, lab: Lab) -> None:
        super().before(lab.set(reveal=False))

    def after(self, lab: Lab) -> None:
        super().after(lab)
        pairs.show_distance_shares(lab)


class ChoosingK(Step):
    name = "wine-k"
    story = (
        "The test rows must not help to choose k, or they stop being a fair test. So we cross-validate on the "
        "training rows, and scale afresh in each round."
    )
    question = "How does the cross-validated score run as k goes from 1 to {lab.settings.k_max}?"
    guesses = "One sharp peak", "A broad plateau", "Best at k = 1"
    set_up = settings(k_max=30)
    at_best_k = True
    page = "choose_k"

    def answer(self, lab: Lab) -> Answer:
        sweep = lab.sweep()
        others = sweep.tied_best[1:].tolist()
        tied = f"It ties with k = {runs(others)}, so the exact k hardly matters. " if others else ""
        return Answer(
            2 if sweep.best_k == 1 else band(len(sweep.plateau), 3),
            f"{tied}The weakest is k = {sweep.worst_k}, with {sweep.score_at(sweep.worst_k):.4f}: "
            f"{sweep.tie_shares[sweep.worst_k - 1]:.0%} of its votes tie.",
            (
                (f"{sweep.best_score:.4f}", f"at the best k, {sweep.best_k}"),
                (f"{lab.rival('linear').best_score:.4f}", f"for {lab.task.rivals['linear']}"),
            ),
        )

    def before(self, lab: Lab) -> None:
        drawings.show_k_lines(lab, "training", height=350)
        drawings.show_folds(lab.plan.folds, "training rows")

    def after(self, lab: Lab) -> None:
        drawings.show_k_lines(lab, "training", "held out", height=420)
        scores = {f"k = {k}": [lab.sweep().score_at(k)] for k in (1, 3, 5, 10, 20, 30)}
        blocks.table(pd.DataFrame(scores), "Cross-validated accuracy", scores=list(scores))
        blocks.note("Cross-validated accuracy. “About as good” is within one standard error of the best.")


class LookAtTheTest(Step):
    name = "test-rows"
    story = (
        "Cross-validation chose k = {lab.k}, and rated k = 1 well below it. We commit to k = {lab.k}, and "
        "score it on the {lab.sizes[1]} test rows."
    )
    question = "Just to see, we score k = 1 there too. Which does better?"
    guesses = "The k that we chose", "They tie", "k = 1"
    set_up = settings(k_max=30, reveal=True, choose_k="luck")
    at_best_k = True
    page = "choose_k"

    def answer(self, lab: Lab) -> Answer:
        result, at_1, luck = lab.evaluation(), lab.test_sweep().score_at(1), split_luck(lab)
        return Answer(
            band(at_1 - result.accuracy, -1e-9, 1e-9),
            f"One wine is worth {100 / result.total:.1f} points, so luck decides. Over {len(luck.seeds)} shuffles of "
            f"the rows, k = 1 averages {luck.test_scores_at_1.mean():.4f}, and the k that cross-validation chose "
            f"{luck.test_scores.mean():.4f}. **Never choose k by the test rows.**",
            ((f"{result.accuracy:.4f}", f"k = {lab.k}: {result.right} of {result.total}"), (f"{at_1:.4f}", "k = 1")),
        )

    def before(self, lab: Lab) -> None:
        drawings.show_k_lines(lab, "held out", height=520)

    def after(self, lab: Lab) -> None:
        drawings.show_k_lines(lab, "held out", "test", height=520)


class Weights(Step):
    name = "weights"
    story = (
        "It seems fair that a nearer neighbour should count for more. In **weighted voting**, each vote counts "
        "1 ÷ distance. **Point at the map** to see how far the {lab.k} voters can be."
    )
    question = "Does weighting help on these wines?"
    guesses = "Yes, clearly", "No clear difference", "It clearly hurts"
    set_up = settings(k_max=30, compare="setup")
    at_best_k = True
    page = "compare"

    def panels(self, lab: Lab) -> tuple[Panel, ...]:
        return (maps.panel(lab.set(weights="distance"), on=lab),)

    def answer(self, lab: Lab) -> Answer:
        pair = pairs.paired(*pairs.equal_and_weighted(lab))
        return Answer(
            band(pair.gain, -pair.margin, pair.margin),
            f"That is cross-validated accuracy at k = {pair.k}. Luck alone could make a difference of "
            f"{lab.measure.format_difference(pair.margin)}. Test an idea before you keep it.",
            tuple((f"{score:.4f}", name) for score, name in zip(pair.scores, pairs.VOTE_NAMES, strict=True)),
        )

    def after(self, lab: Lab) -> None:
        pairs.show_pair(pairs.paired(*pairs.equal_and_weighted(lab)), pairs.VOTE_NAMES)
        super().after(lab)


class Junk(Step):
    name = "junk"
    story = (
        "Real tables have columns that mean nothing. We add such **junk** on purpose: random numbers. The "
        "thirteen useful features all stay."
    )
    question = "What do all those columns do to the accuracy?"
    guesses = "Nothing: they cancel out", "They cost a few points", "They cost more than 15 points"
    set_up = settings(reveal=True)
    page = "noise"

    def answer(self, lab: Lab) -> Answer:
        junk, flips = noise_curve(lab), noise_curve(lab.set(kind="label_flips", reveal=False), every_k=True)
        level = len(flips.levels) // 2
        return Answer(
            band(junk.mean[0] - junk.mean[-1], 0.02, 0.15),
            "Every column counts in the distance, useful or not, so select your features first.\n\n"
            f"Wrong labels are different: more voters can outvote them. With {flips.levels[level]:.0%} flipped, "
            f"cross-validation gives {flips.at(1).mean[level]:.4f} at k = 1, and {flips.at(15).mean[level]:.4f} at "
            "k = 15.",
            (
                (f"{junk.mean[0]:.4f}", "clean, on the test rows"),
                (f"{junk.mean[-1]:.4f}", f"with {junk.levels[-1]:g} junk columns"),
            ),
        )

    def before(self, lab: Lab) -> None:
        drawings.show_junk_beside_features(lab, int(noise_curve(lab).levels[-1]))

    def after(self, lab: Lab) -> None:
        junk = noise_curve(lab)
        show_noise_curve(lab)
        cells = zip(junk.levels, junk.mean, junk.std, strict=True)
        scores = {f"{level:g} junk columns": [f"{mean:.4f} ± {spread:.4f}"] for level, mean, spread in cells}
        blocks.table(pd.DataFrame(scores), "Test accuracy with junk columns")
        blocks.note(f"Test accuracy at k = {junk.k}: mean ± standard deviation over {junk.draws} draws of the junk.")
        st.header("Wrong labels, and the k that copes", anchor=False)
        show_noise_grid(lab.set(kind="label_flips"))


class Checklist(Step):
    name = "checklist"
    story = (
        "Our model is scaled, with k = {lab.k}. Before you trust any model, set it beside simple rivals, and go "
        "through this list."
    )
    question = "How many of the checks does it pass?"
    guesses = "All of them", "All but one", "Fewer than that"
    set_up = settings(k_max=30, reveal=True)
    at_best_k = True
    page = "verdict"

    def answer(self, lab: Lab) -> Answer:
        passed = [check.passed for check in checks(lab, lab)]
        return Answer(
            band(passed.count(False), 0, 1),
            "**k-NN suits** a few meaningful features, boundaries of any shape, and answers that you explain by "
            "similar cases.\n\n"
            "**It struggles** with many features and rare classes, and predicts more slowly as its rows grow. A mix "
            "of numbers and categories needs care, since they share one distance.",
            ((f"{sum(passed)} of {len(passed)}", "checks passed"),),
        )

    def before(self, lab: Lab) -> None:
        blocks.chart(score_chart(lab), "The score beside its rivals")
        st.markdown("\n\n".join(f":gray-badge[?] **{check.title}.**" for check in checks(lab, lab)))

    def after(self, lab: Lab) -> None:
        blocks.chart(score_chart(lab), "The score beside its rivals")
        show_checklist(lab, lab, remedies=False)


CHAPTER = Chapter(
    "Four traps",
    ":material/wine_bar:",
    "Where k-NN goes wrong on Italian wines: units, k, weighted votes and useless columns.",
    (Wine(), Scaling(), ChoosingK(), LookAtTheTest(), Weights(), Junk(), Checklist()),
)
