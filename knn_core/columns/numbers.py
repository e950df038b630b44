"""Text cells into numbers, with the decimal mark and the unit decided for the whole column."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knn_core.arrays import Bools, Floats, Ints
from knn_core.columns.column import PROBE_ROWS, Column, Style
from knn_core.reading import spelling

LARGEST = 1e150  # beyond this a square overflows, so the value is as unusable as infinity
MULTIPLIERS = ("%", "‰", "k", "K", "M", "B")  # a bare number among these is on another scale
_COMMON_GAPS = pa.array(["", "?", "NA"])
_PLAIN = r"^[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$"


@dataclass(frozen=True)
class Marks:
    """The file's decimal mark, and how firmly it is known."""

    decimal: str = "."
    evident: bool = True  # False where no cell of the file settles it
    forced: bool = False  # set by the user, so that no column may differ


def distinct_texts(cells: pa.ChunkedArray) -> tuple[pa.Array, Ints, Ints]:
    """The distinct texts, each row's place among them, and how often each occurs."""
    encoded = pc.dictionary_encode(cells.combine_chunks())
    places = encoded.indices.to_numpy()
    return encoded.dictionary, places, np.bincount(places, minlength=len(encoded.dictionary))


def read_numbers(name: str, cells: pa.ChunkedArray, marks: Marks, *, insist: bool = False) -> Column | None:
    """None where the column is not one of numbers, unless the caller insists."""
    if (plain := _read_plain(name, cells, marks)) is not None:
        return plain
    if not insist and len(cells) > PROBE_ROWS and _is_mostly_words(cells):
        return None
    texts, places, counts = distinct_texts(cells)
    parsed = parse_numbers(texts, marks, counts)
    stray = np.isnan(parsed.values) & ~parsed.gaps
    if not insist and not _are_numbers(counts[~np.isnan(parsed.values)], counts[stray]):
        return None
    return Column(
        name,
        "number",
        parsed.values[places],
        style=Style(parsed.decimal, parsed.unit),
        gap_texts=_tally(texts, counts, parsed.gaps),
        stray_texts=_tally(texts, counts, stray),
        reformatted=_first(texts, ~np.isnan(parsed.values) & ~_matches(_plain_width(texts), _PLAIN))
        or _first(texts, parsed.regrouped),
        ambiguous=_first(texts, parsed.ambiguous),
        in_doubt=bool(parsed.ambiguous.any() and (np.abs(parsed.values[~parsed.ambiguous]) > 0).any()),
    )


def _read_plain(name: str, cells: pa.ChunkedArray, marks: Marks) -> Column | None:
    """The fast way, for bare digits with the commonest gaps."""
    probe = cells.slice(0, 200)
    if not marks.evident and _matches(probe, rf"^ *-?{spelling.AMBIGUOUS}$").any():
        return None
    if spelling.is_word(probe[0].as_py()):
        return None
    if marks.decimal == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    gap_texts: dict[str, int] = {}
    if (values := _cast(cells)) is None:
        cells = pc.ascii_trim_whitespace(cells)
        gaps = pc.is_in(cells, _COMMON_GAPS)
        values = _cast(pc.if_else(gaps, "0", cells))
        gap_texts = {pair["values"]: pair["counts"] for pair in cells.filter(gaps).value_counts().to_pylist()}
        gap_texts.pop("", None)
        values = None if values is None else np.where(gaps.to_numpy(), np.nan, values)
    return None if values is None else Column(name, "number", values, None, Style(marks.decimal), gap_texts)


def _cast(cells: pa.ChunkedArray) -> Floats | None:
    try:
        if len(cells) > 5 * PROBE_ROWS:
            cells.slice(0, 200).cast(pa.float64())  # each failing cell is slow, so fail on a few
        values: Floats = cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return values if values.min() >= -LARGEST and values.max() <= LARGEST else None


def _is_mostly_words(cells: pa.ChunkedArray) -> bool:
    spread = [cells[row].as_py() for row in range(0, len(cells), len(cells) // 200)]
    return sum(map(spelling.is_word, spread)) > 0.9 * len(spread)


def _are_numbers(number_counts: Ints, word_counts: Ints) -> bool:
    """A few stray words do not make numbers text, but “5more” beside 2, 3 and 4 is a category."""
    numbers, words = number_counts.sum(), word_counts.sum()
    if words == 0:
        return bool(numbers > 0)
    if numbers <= words:
        return False
    if len(number_counts) > 10:
        return bool(words <= numbers / 5 or len(word_counts) <= 3)
    return bool(words <= max(1, numbers / 20) or (word_counts.max() == 1 and words <= numbers / 4))


@dataclass(frozen=True, eq=False)
class Parsed:
    values: Floats  # NaN for a gap or a word
    gaps: Bools
    ambiguous: Bools
    regrouped: Bools  # thousands marks were taken out
    decimal: str
    unit: str


def parse_numbers(texts: pa.Array, marks: Marks, counts: Ints | None = None) -> Parsed:
    texts = _plain_width(texts)
    parts = pc.extract_regex(texts, spelling.DECORATED)
    before, digits, minus, units = (pc.fill_null(part, "") for part in parts.flatten())
    fits = {mark: _matches(digits, f"^{pattern}$") for mark, pattern in spelling.DIGITS.items()}
    only = {".": fits["."] & ~fits[","], ",": fits[","] & ~fits["."]}
    evident = [mark for mark in only if only[mark].any()]
    decimal = marks.decimal if marks.forced or not evident else max(evident, key=lambda m: only[m].sum())
    values = _digits_to_numbers(digits, fits[decimal], decimal)
    two_faced = _matches(digits, f"^{spelling.AMBIGUOUS}$")
    other = "," if decimal == "." else "."
    regrouped = two_faced & _matches(digits, f"[{other}]")
    if len(evident) == 2 and not marks.forced:  # typed by several hands: either mark is a decimal mark
        typed_otherwise = only[other] | regrouped
        values = np.where(typed_otherwise, _digits_to_numbers(digits, typed_otherwise, other), values)
        regrouped = typed_otherwise
    values = np.where(_matches(before, r"[-(]") | _matches(minus, "-"), -values, values)
    unit = _usual_unit(units, ~np.isnan(values), np.ones(len(texts), np.int64) if counts is None else counts)
    values[~_is_in(units, {unit} if unit in MULTIPLIERS else {unit, ""}) & (values != 0)] = np.nan
    overflowing = np.abs(values) > LARGEST
    values[overflowing] = np.nan
    gaps = overflowing | _is_in(pc.utf8_lower(texts), spelling.GAPS_AMONG_NUMBERS)
    return Parsed(values, gaps, two_faced & (not evident and not marks.evident), regrouped, decimal, unit)


def _digits_to_numbers(digits: pa.Array, fitting: Bools, decimal: str) -> Floats:
    bare = pc.replace_substring_regex(digits, "[, '’]" if decimal == "." else "[. '’]", "")
    bare = pc.if_else(pa.array(fitting), pc.replace_substring(bare, ",", "."), "nan")
    return np.array(bare.cast(pa.float64()))


def _usual_unit(units: pa.Array, numbers: Bools, counts: Ints) -> str:
    """The unit that most cells carry. A cell with another one is not read: 2 kg is not 2 g."""
    encoded = pc.dictionary_encode(units)
    totals = np.bincount(encoded.indices.to_numpy(), counts * numbers, minlength=len(encoded.dictionary))
    found = {unit: total for unit, total in zip(encoded.dictionary.to_pylist(), totals, strict=True) if total}
    bare = found.pop("", 0)
    unit = max(sorted(found), key=lambda unit: found[unit], default="")
    is_symbol = len(found) == 1 and not unit.isalpha() and unit != "%"
    return unit if unit and (found[unit] > bare or is_symbol) else ""


def _plain_width(texts: pa.Array) -> pa.Array:
    texts = pc.ascii_trim_whitespace(texts)
    unusual = pc.invert(pc.ascii_is_printable(texts))
    mended = pa.array([spelling.plain_width(text) for text in texts.filter(unusual).to_pylist()], pa.string())
    return pc.replace_with_mask(texts, unusual, mended)


def _matches(texts: pa.Array, pattern: str) -> Bools:
    return np.array(pc.match_substring_regex(texts, pattern), dtype=bool)


def _is_in(texts: pa.Array, values: Iterable[str]) -> Bools:
    return np.array(pc.is_in(texts, pa.array(sorted(values))), dtype=bool)


def _first(texts: pa.Array, chosen: Bools) -> str:
    return str(texts[int(chosen.argmax())].as_py()).strip() if chosen.any() else ""


def _tally(texts: pa.Array, counts: Ints, chosen: Bools) -> dict[str, int]:
    tally = Counter[str]()
    for text, count in zip(texts.filter(pa.array(chosen)).to_pylist(), counts[chosen], strict=True):
        tally[text.strip()] += int(count)
    return {text: count for text, count in tally.most_common() if text}
