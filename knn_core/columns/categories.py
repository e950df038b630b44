"""Text cells into categories. Each distinct spelling is cleaned once, however many rows hold it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from knn_core.arrays import Floats, Ints
from knn_core.columns.column import Column, Style
from knn_core.columns.numbers import Marks, distinct_texts, parse_numbers
from knn_core.reading.spelling import ALWAYS_GAPS, DASHES, DOUBTFUL_GAPS, number_text, plain_width, tidy

MOST_CLEANED = 20_000  # a column with more spellings is an id or prose, and never becomes a feature
UNSEEN = -1
_WHOLE_WITH_ZEROS = re.compile(r"^(-?\d+)[.,]00?$")


def read_categories(name: str, cells: pa.ChunkedArray, style: Style, *, doubt_gaps: bool = False) -> Column:
    """With `doubt_gaps`, a rare NA among ordinary words is taken for a gap as well."""
    texts, places, counts = distinct_texts(cells)
    if len(texts) > MOST_CLEANED:
        raw = texts.to_numpy(zero_copy_only=False)
        codes = np.where(raw == "", np.nan, np.cumsum(raw != "") - 1)
        return Column(name, "category", codes[places], tuple(raw[raw != ""]), style)
    spellings = _spellings(texts, style)
    tally = Counter[str]()
    for text, count in zip(spellings, counts.tolist(), strict=True):
        tally[text] += count
    if doubt_gaps:
        style = replace(style, gap_words=(style.gap_words | _rare_gap_words(tally)) - _meant_dashes(tally))
    gap_texts = {text: count for text, count in tally.items() if text.casefold() in style.gap_words}
    label_of = _commonest_spellings({text: tally[text] for text in tally.keys() - gap_texts.keys()}, style)
    labels = tuple(sorted(set(label_of.values()), key=sort_key))
    code_of = {label: code for code, label in enumerate(labels)}
    codes = np.array([code_of[label_of[text]] if text in label_of else np.nan for text in spellings], float)
    merged = tuple(sorted((text, label) for text, label in label_of.items() if text != label))
    gap_texts.pop("", None)
    return Column(name, "category", codes[places], labels, style, gap_texts, merged=merged + _padded(texts))


def categories_of_numbers(column: Column) -> Column:
    distinct = np.unique(column.present)
    codes = np.where(np.isnan(column.values), np.nan, np.searchsorted(distinct, column.values))
    labels, style = tuple(map(number_text, distinct)), replace(column.style, numeric=True)
    return replace(column, kind="category", values=codes, labels=labels, style=style)


def codes_in(column: Column, texts: pa.Array, decimal: str) -> Floats:
    """Other texts under a column's rules: NaN for a gap, UNSEEN for a category that it does not have."""
    style = replace(column.style, decimal=decimal)
    code_of: dict[str, float] = {_key(label, style): code for code, label in enumerate(column.labels or ())}
    declared = {_key(text, style) for text in _spellings(pa.array(style.missing, pa.string()), column.style)}
    gaps = frozenset() if style.as_typed else DOUBTFUL_GAPS

    # Among 1, 2 and “many”, 2.0 can only be 2.
    label_numbers = parse_numbers(pa.array(column.labels or (), pa.string()), Marks(column.style.decimal))
    code_of_number = {} if label_numbers.unit else {x: code for code, x in enumerate(label_numbers.values.tolist())}
    numbers = parse_numbers(texts, Marks(decimal))

    def code(text: str, number: float) -> float:
        if _key(text, style) in declared or text.casefold() in style.gap_words:
            return np.nan
        unlisted = np.nan if text.casefold() in gaps else UNSEEN if numbers.unit else code_of_number.get(number, UNSEEN)
        return code_of.get(_key(text, style), unlisted)

    return np.array(list(map(code, _spellings(texts, style), numbers.values.tolist())), dtype=np.float64)


def sort_key(label: str) -> tuple[int, float, str]:
    """Numbers in numeric order, then words."""
    try:
        value = float(label)
    except ValueError:
        return 1, 0.0, label
    return (0, value, label) if np.isfinite(value) else (1, 0.0, label)


def count_codes(codes: Floats, labels: Sequence[str]) -> Ints:
    return np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=len(labels))


def _spellings(texts: pa.Array, style: Style) -> list[str]:
    spellings = [tidy(text) for text in texts.to_pylist()]
    if not style.numeric or not spellings:
        return spellings
    values = parse_numbers(texts, Marks(style.decimal)).values
    return [text if np.isnan(x) else number_text(x) for text, x in zip(spellings, values, strict=True)]


def _key(text: str, style: Style) -> str:
    return text if style.as_typed else _WHOLE_WITH_ZEROS.sub(r"\1", plain_width(text).casefold().removesuffix("."))


def _commonest_spellings(tally: dict[str, int], style: Style) -> dict[str, str]:
    variants = defaultdict(list)
    for text in sorted(tally):
        variants[_key(text, style)].append(text)
    return {text: max(group, key=tally.__getitem__) for group in variants.values() for text in group}


def _padded(texts: pa.Array) -> tuple[tuple[str, str], ...]:
    """Spellings that would have been separate categories but for their spaces."""
    raw = sorted(texts.to_pylist())
    repeats = Counter(text.strip() for text in raw)
    padded = (text for text in raw if text != text.strip() and text.strip() and repeats[text.strip()] > 1)
    return tuple((text, text.strip()) for text in padded)


def _meant_dashes(tally: Counter[str]) -> frozenset[str]:
    """A dash is a value beside a plus sign, and as the one alternative to a mark such as x."""
    others = {text.casefold() for text in tally} - ALWAYS_GAPS - DOUBTFUL_GAPS
    is_signed = any("+" in text and not text.strip("+-/") for text in others) or "±" in others
    return DASHES if is_signed or len(others) < 2 else frozenset()


def _rare_gap_words(tally: Counter[str]) -> set[str]:
    """NA is meant where it is common, or stands among other codes such as EU and ASIA."""
    others = [text for text in tally if text and text.casefold() not in DOUBTFUL_GAPS]
    if any(text.isupper() and len(text) == 2 and text != "NO" for text in others):
        return set()
    rare = max(1, tally.total() / 10)
    return {text.casefold() for text in tally if text.casefold() in DOUBTFUL_GAPS and tally[text] <= rare}
