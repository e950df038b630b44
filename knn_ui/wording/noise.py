"""The sentences about noise and dimensions. They are plain text."""

from collections.abc import Mapping
from typing import NamedTuple

from knn_core import NoiseCurve
from knn_core.evaluation.corrupt import OUTLIER_DEVIATIONS
from knn_core.evaluation.dimensions import NEIGHBORHOOD, Curse, Distances
from knn_ui.wording.scores import change
from knn_ui.wording.text import counted


class Kind(NamedTuple):
    level_title: str
    level_format: str
    with_level: str
    about: str
    marked_as: str = ""  # of the rows that it hits, where it does not hit them all


KINDS = {
    "junk_columns": Kind(
        "Junk columns added",
        "{:g}",
        "With {} junk columns",
        "Junk columns hold random numbers with a standard deviation of 1, and join after scaling.",
    ),
    "label_flips": Kind(
        "Training labels flipped",
        "{:.0%}",
        "With {} of the training labels flipped",
        "That share of the training labels moves to another class. The labels that score stay clean.",
        "label flipped",
    ),
    "target_noise": Kind(
        "Noise on the targets, in standard deviations",
        "{:g}",
        "With noise of {} standard deviations on the training targets",
        "Random noise is added to every training row's target. The targets that score stay clean.",
    ),
    "outliers": Kind(
        "Training targets thrown far off",
        "{:.0%}",
        "With {} of the training targets thrown far off",
        f"That share of the training targets moves {OUTLIER_DEVIATIONS} standard deviations up or down. "
        "The targets that score stay clean.",
        "thrown off",
    ),
    "feature_jitter": Kind(
        "Noise added, in standard deviations",
        "{:g}",
        "With noise of {} standard deviations on the features",
        "Random noise is added to every row's numbers, and categories are redrawn at a matching rate.",
    ),
    "missing_cells": Kind(
        "Cells blanked",
        "{:.0%}",
        "With {} of the cells blank",
        "Cells are blanked at random in every row, then filled as any missing cell is.",
        "has a blanked cell",
    ),
}


def with_level(kind: str, level: float) -> str:
    return KINDS[kind].with_level.format(KINDS[kind].level_format.format(level))


def effect(noise: NoiseCurve, *, on_test: bool = False) -> str:
    score = _score(noise, on_test)
    did = change(noise.measure, noise.mean[0], noise.mean[-1])
    return f"{with_level(noise.kind, noise.levels[-1])}, {score} at k = {noise.k} {did}."


def effect_on_rival(rival: NoiseCurve, name: str) -> str:
    return f"{name.capitalize()} {change(rival.measure, rival.mean[0], rival.mean[-1])}."


def against_k(noise: NoiseCurve) -> str:
    middle, show = len(noise.levels) // 2, noise.measure.format
    scores, best = noise.grid[middle], noise.best_ks[middle]
    beside = f", against {show(scores[0])} at k = 1" if best > 1 else ""
    level = with_level(noise.kind, noise.levels[middle])
    edge = ", the largest that was tried" * int(best == len(scores))
    return f"{level}, the best k is {best}{edge}. Its {_score(noise, False)} is {show(scores[best - 1])}{beside}."


def cures(plain: NoiseCurve, cured: Mapping[str, NoiseCurve], *, on_test: bool) -> str:
    measure, spoiled = plain.measure, plain.mean[-1]
    tried = " ".join(f"With {name}, it {change(measure, spoiled, each.mean[-1])}." for name, each in cured.items())
    return f"{effect(plain, on_test=on_test)} {tried}"


def cause(distances: Distances, junk: float) -> str:
    return (
        f"On clean data a row's nearest neighbour is {distances.ratio[0]:.0%} as far away as the farthest row. "
        f"{with_level('junk_columns', junk)} it is {distances.ratio[-1]:.0%}."
    )


def race(curse: Curse, at: int, linear: str) -> str:
    measure, ours, theirs = curse.measure, curse.knn[at], curse.linear[at]
    junk = int(curse.features[at] - curse.features[0])
    features = counted(int(curse.features[at]), "feature") + (f", {junk:,} of them junk" if junk else " and no junk")
    is_level = measure.format(ours) == measure.format(theirs)
    is_luck = not is_level and abs(ours - theirs) <= curse.margins[at]
    side = "ahead of" if measure.merit(ours - theirs) > 0 else "behind"
    place = "level with" if is_level else "not clearly better or worse than" if is_luck else side
    scores = f"Its cross-validated {measure.title} is {measure.format(ours)}, against {measure.format(theirs)}"
    clean = f" With no junk, k-NN scores {measure.format(curse.knn[0])}." if junk else ""
    return f"With {features}, k-NN is {place} {linear}. {scores}{': a gap that could be luck' * bool(is_luck)}.{clean}"


def closing_in(curse: Curse, at: int) -> str:
    return f"The nearest row is {curse.distances.ratio[at]:.0%} as far away as the farthest."


def edge(curse: Curse, at: int) -> str:
    return f"A cube around {NEIGHBORHOOD:.0%} of evenly spread rows spans {curse.edges[at]:.0%} of each feature."


def _score(noise: NoiseCurve, on_test: bool) -> str:
    return f"{'test' if on_test else 'cross-validated'} {noise.measure.title}"
