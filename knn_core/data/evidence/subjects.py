"""Which column, if any, says whose each row is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knn_core.arrays import Ints
from knn_core.columns.column import Column
from knn_core.data.evidence.probe import FOLDS, LEAST_EXCESS, LEAST_FALL, Fall, Probe, beyond_chance
from knn_core.data.evidence.times import is_occasion
from knn_core.data.roles.unfit import ID_WORDS, Unfit
from knn_core.errors import KnnError
from knn_core.phrases import quoted
from knn_core.reading.spelling import name_words

SUBJECT_WORDS = {
    *("subject", "subj", "patient", "participant", "speaker", "person", "individual", "user", "customer", "client"),
    *("student", "player", "writer", "volunteer", "respondent", "donor", "animal", "mouse", "rat", "household", "pid"),
}
FILLERS = ID_WORDS | {"number", "no", "nr", "nbr", "num", "code", "name", "key"}
# What points to a column: its name; a layout of one row for each value and occasion; being an id; or only the scores.
Sign = Literal["name", "panel", "id", "none"]
FEWEST: dict[Sign, int] = {"name": 3, "id": 5, "panel": 10, "none": 6}  # subjects
MANY = 10  # subjects; fewer could be the levels of a plain category
PANEL_ROWS = 5000
MOST_MEASURED = 3
# An ordinary feature is taken for a subject only on strong evidence, since it then stops being a feature.
UNNAMED_EXCESS, UNNAMED_FALL = 0.4, 0.1
_LAST_PART = r"[-_./ ][^-_./ ]+$"


@dataclass(frozen=True, eq=False)
class Subjects:
    """Whose each row is."""

    column: str
    codes: Ints  # (rows,) from 0; a row with no value is a subject of its own
    is_stem: bool = False

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def repeat(self) -> bool:
        """Whether most rows share their subject with another."""
        return bool(np.count_nonzero(np.bincount(self.codes) == 1) <= len(self.codes) / 2)

    @property
    def are_plausible(self) -> bool:
        """Subjects have about as many rows each, unlike towns; and do not come and go in runs, as the weather does."""
        sizes, pieces = np.bincount(self.codes), 1 + np.count_nonzero(np.diff(self.codes))
        come_and_go = 3 * self.count < pieces < 0.8 * len(self.codes)
        return bool(sizes.max() <= 3 * np.median(sizes) and not come_and_go)

    def __str__(self) -> str:
        stems = f", going by {quoted(self.column)} without its last part" if self.is_stem else ""
        return f"The {len(self.codes):,} rows come from {self.count:,} subjects{stems}."


def subjects_in(column: Column) -> Subjects:
    """A column's values as subjects; or their stems, such as S07 of S07_3, where the values hardly repeat."""
    whole = Subjects(column.name, _codes(column.values))
    if whole.count > 0.9 * len(whole.codes) and column.labels and re.search(_LAST_PART, column.labels[0]):
        stems = pc.replace_substring_regex(pa.array(column.labels), _LAST_PART, "").dictionary_encode()
        of_label = np.append(stems.indices.to_numpy(), np.nan)
        parted = Subjects(column.name, _codes(of_label[np.nan_to_num(column.values, nan=-1).astype(np.int64)]), True)
        return parted if parted.repeat and parted.count > 2 else whole
    return whole


def stated_subjects(column: Column) -> Subjects:
    subjects = subjects_in(column)
    if subjects.count < 3:
        raise KnnError(f"{quoted(column.name)} marks fewer than 3 subjects: too few to hold some out. Choose another.")
    return subjects


def find_subjects(
    columns: list[Column], features: list[Column], target: Column, unfit: Mapping[str, Unfit], in_order: Probe
) -> tuple[Subjects, Fall | None] | None:
    """The subjects that the rows depend on, with the measured fall. `in_order` is a probe of the same features."""
    measured = 0
    for column, sign in _suspects(columns, features, unfit, in_order):
        subjects = subjects_in(column)
        if subjects.count < FEWEST[sign] or not subjects.repeat:
            continue
        is_plain = sign == "panel" or _is_plain(subjects, column, target, sign, column.name in unfit)
        if not is_plain and (
            (sign == "none" and not subjects.are_plausible) or (measured := measured + 1) > MOST_MEASURED
        ):
            continue
        bars = (UNNAMED_EXCESS, UNNAMED_FALL) if sign == "none" and not is_plain else (LEAST_EXCESS, LEAST_FALL)
        fall = fall_among(subjects, [each for each in features if each is not column], target, *bars)
        if fall or is_plain:
            return subjects, fall
    return None


def fall_among(
    subjects: Subjects, features: list[Column], target: Column, excess: float = LEAST_EXCESS, least: float = LEAST_FALL
) -> Fall | None:
    """The fall on unseen subjects, where the features tell subjects apart and the fall is clear."""
    if not features:
        return None
    shuffled = np.random.default_rng(0).permutation(subjects.count)[subjects.codes]
    probe = Probe.of(features, target, np.argsort(shuffled, kind="stable"))
    codes = pd.factorize(subjects.codes[probe.places])[0]
    if not probe.can_judge or codes.max() < 2:
        return None
    if not beyond_chance(
        np.mean(codes[probe.nearest_other] == codes), _chance(codes, probe.strata), len(codes), excess
    ):
        return None
    by_class = np.argsort(probe.strata[np.unique(codes, return_index=True)[1]], kind="stable")
    fall = probe.fall((np.argsort(by_class) % FOLDS)[codes])
    return fall if fall.exceeds(least) else None


def _suspects(
    columns: list[Column], features: list[Column], unfit: Mapping[str, Unfit], probe: Probe
) -> Iterator[tuple[Column, Sign]]:
    """Likeliest first."""
    occasions = [column for column in columns if is_occasion(column)]
    coded = [c for c in columns if (c.kind == "category" or c.is_whole) and c not in occasions and not c.has_at_most(2)]
    named = [column for column in coded if _is_named_as_subject(column)]
    yield from ((column, "name") for column in named)
    varied = [column for column in coded if column not in named and not column.has_at_most(FEWEST["id"] - 1)]
    yield from ((c, "panel") for occasion in occasions[:2] for c in varied if _is_panel(c, occasion))
    yield from ((c, "id") for c in varied if c.name in unfit and unfit[c.name].code in ("id", "many_categories"))
    if not probe.can_judge:
        return
    shared, others, ranked = (probe.X[probe.nearest_other] == probe.X).mean(axis=0), set(varied), []
    for at, column in enumerate(features):
        if column in others and column.name not in unfit and not column.has_at_most(FEWEST["none"] - 1):
            codes = _codes(probe.X[:, at])
            if (is_pure := _is_pure(codes, probe.y)) or shared[at] > UNNAMED_EXCESS:
                ranked.append((shared[at] - _chance(codes, probe.strata) + is_pure, at))
    yield from ((features[at], "none") for excess, at in sorted(ranked, reverse=True)[:6] if excess > UNNAMED_EXCESS)


def _is_plain(subjects: Subjects, column: Column, target: Column, sign: Sign, is_no_feature: bool) -> bool:
    """Whether these are subjects whatever the scores say."""
    is_many, is_repeated = subjects.count >= MANY, len(subjects.codes) >= 2 * subjects.count
    if sign == "name" and is_repeated and not subjects.is_stem and (is_no_feature or is_many):
        return True
    return is_many and _decide_the_target(subjects, column, target, sign != "none")


def _is_panel(column: Column, occasion: Column) -> bool:
    """Whether each of its values comes once an occasion, as a country does in a table of years."""
    who, when = (_codes(each.values[:PANEL_ROWS]) for each in (column, occasion))
    by_chance = _pairs(who) * _pairs(when) / max(1, _pairs(np.zeros_like(who)))
    twice = len(who) - len(pd.unique(who * len(when) + when))
    return bool(len(who) >= 3 * (who.max() + 1) and by_chance >= 20 and twice <= min(by_chance, len(who)) / 50)


def _pairs(codes: Ints) -> float:
    """Of rows with the same code."""
    sizes = np.bincount(codes)
    return float(sizes @ (sizes - 1)) / 2


def _is_named_as_subject(column: Column) -> bool:
    words = set(name_words(column.name))
    return bool(words and (words <= ID_WORDS or (words & SUBJECT_WORDS and words <= SUBJECT_WORDS | FILLERS)))


def _decide_the_target(subjects: Subjects, column: Column, target: Column, is_id: bool) -> bool:
    """Whether a subject's rows all have one target, so that a model need only recognise the subject."""
    if not _is_pure(subjects.codes, target.values):
        return False
    if is_id or column.labels is not None:
        return True
    if target.labels is None:
        return False
    # A measurement can settle the class too, but the class does not then change back and forth as it grows.
    firsts = np.unique(column.values, return_index=True)[1]
    turns, pieces = np.count_nonzero(np.diff(target.values[firsts])), 1 + np.count_nonzero(np.diff(subjects.codes))
    is_numbering = np.ptp(column.present) < 2 * subjects.count
    return bool((is_numbering and turns > 2 * len(target.labels)) or pieces == subjects.count)


def _is_pure(codes: Ints, y: np.ndarray) -> bool:
    some = np.empty(codes.max() + 1, y.dtype)
    some[codes] = y
    if (some[codes] != y).any():
        return False
    differing = 1 - (np.unique(some, return_counts=True)[1].max() / len(some))
    return bool((len(codes) - len(some)) * differing >= 10)  # so many would break the rule by chance


def _chance(codes: Ints, strata: Ints) -> float:
    """That another row of the same class has the same subject."""
    _, cell, together = np.unique(strata * (codes.max() + 1) + codes, return_inverse=True, return_counts=True)
    return float(np.mean((together[cell] - 1) / np.maximum(1, np.bincount(strata)[strata] - 1)))


def _codes(values: np.ndarray) -> Ints:
    codes: Ints = pd.factorize(values)[0]
    gaps = codes < 0
    codes[gaps] = codes.max() + 1 + np.arange(gaps.sum())
    return codes
