"""Findings about what reading did to rows, columns and cells."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from knn_core.choices import Choices
from knn_core.columns.column import Column
from knn_core.data.prepared import Prepared
from knn_core.findings import Finding, Fix, Severity
from knn_core.phrases import counted, listed, named, on_lines, quoted
from knn_core.reading.options import DECIMALS
from knn_core.reading.spelling import DOUBTFUL_GAPS

UNFIT_KINDS = {
    "leak": ("a leak", "A new case would not have it before its target is known, so scores with it promise too much."),
    "split": ("part of the split", "It says where a row comes from, and a new case comes from elsewhere."),
    "id": ("an id", "An id says nothing about a new case, and in a sorted file it gives the class away."),
    "date": ("a date", "As a feature, a date counts in days and mostly tells when a row was recorded."),
    "free_text": ("free text", "Each wording would be a category of its own, as far from any as from all."),
    "many_categories": ("too varied", "Each category becomes a column, and few rows would share one."),
    "constant": ("constant", "One value throughout adds nothing to any distance."),
    "empty": ("empty", "There is no value to compare."),
}


def using(choices: Choices, names: Iterable[str], use: bool) -> Choices:
    return reduce(lambda changed, name: changed.with_use(name, use), names, choices)


def unfit_columns(data: Prepared) -> Iterator[Finding]:
    used = set(data.features)
    for code, (title, reason) in UNFIT_KINDS.items():
        harmless = code in ("constant", "empty")
        names = [name for name, unfit in data.unfit.items() if unfit.code == code]
        if kept := tuple(name for name in names if name in used):
            message = f"In use, though {title}: {_with_whys(data, kept, harmless)}."
            fix = Fix("Leave out", using(data.choices, kept, False)) if len(kept) < len(used) else None
            yield Finding(f"{code}_in_use", "note" if harmless else "warning", message, reason, kept, fix)
        if out := tuple(name for name in names if name not in used):
            message = f"Left out as {title}: {_with_whys(data, out, harmless)}."
            fix = None if harmless else Fix("Use anyway", using(data.choices, out, True))
            yield Finding(f"{code}_column", "note", message, reason, out, fix)


def _with_whys(data: Prepared, names: tuple[str, ...], brief: bool) -> str:
    return named(names) if brief else listed((f"{quoted(n)} ({data.unfit[n].why})" for n in names), 4)


def unlabelled_rows(data: Prepared) -> Iterator[Finding]:
    column = data.labelling.column
    lines = data.table.lines[np.isnan(column.values)]
    if len(lines):
        rows = counted(len(lines), "row")
        message = f"Left out {rows} with no label in {quoted(data.target)}: {on_lines(lines)}."
        reason = "A row without one can neither be a neighbour nor be scored."
        fix = None
        if column.gap_texts and data.classes and not data.labelling.edges:
            reason += f" {named(column.gap_texts)} counted as no label."
            fix = Fix(f"Make {named(column.gap_texts)} a class", data.choices.with_as_values(data.target))
        severity: Severity = "warning" if len(lines) > data.table.n_rows / 20 else "note"
        yield Finding("no_label", severity, message, reason, (data.target,), fix)


def cut_target(data: Prepared) -> Iterator[Finding]:
    if data.labelling.edges:
        message = f"{quoted(data.target)} was cut into {len(data.classes)} classes: {listed(data.classes)}."
        reason = "The cuts make classes of about equal size; rows just either side of one hardly differ."
        yield Finding("cut_target", "note", message, reason, (data.target,))


def coerced_cells(columns: list[Column]) -> Iterator[Finding]:
    if doubtful := [column for column in columns if column.ambiguous]:
        mark = DECIMALS[doubtful[0].style.decimal]
        message = f"{quoted(doubtful[0].ambiguous)} in {named(_names(doubtful))} can be read in two ways."
        reason = f"Its mark may be decimal or thousands. It was read with a decimal {mark}; set the decimal mark."
        yield Finding("ambiguous_numbers", "warning", message, reason, _names(doubtful))
    if stray := [column for column in columns if column.stray_texts]:
        texts = sum((Counter(column.stray_texts) for column in stray), Counter[str]())
        cells = counted(texts.total(), "cell")
        message = f"Text in {cells} of {named(_names(stray))} was read as missing: {named(texts, 4)}."
        reason = "The other cells there are numbers. Mend the file, or make the column a category."
        yield Finding("stray_text", "warning", message, reason, _names(stray))
    for column in columns:
        if column.ambiguous_date:
            message = f"{quoted(column.ambiguous_date)} in {quoted(column.name)} was read with the month first."
            reason = "No date there settles it. If the day comes first, save the dates year first, as 2024-01-31."
            yield Finding("ambiguous_dates", "warning", message, reason, (column.name,))
        if column.unmatched:
            message = f"No cell of {quoted(column.name)} holds {named(column.unmatched)}, to be treated as missing."
            reason = "Nothing changed for that value. Check its spelling."
            yield Finding("unmatched_missing", "warning", message, reason, (column.name,))
    if dressed := [column for column in columns if column.reformatted]:
        example = quoted(dressed[0].reformatted)
        message = f"Cells such as {example} in {named(_names(dressed))} were read as numbers."
        reason = "Units, currency and percent signs and thousands marks were set aside; 5% is 5."
        yield Finding("number_format", "note", message, reason, _names(dressed))


def gaps(columns: list[Column]) -> Iterator[Finding]:
    if gappy := sorted((column for column in columns if column.n_gaps), key=lambda column: -column.n_gaps):
        total = sum(column.n_gaps for column in gappy)
        places = listed(f"{column.n_gaps:,} in {quoted(column.name)}" for column in gappy)
        texts = dict.fromkeys(text for column in gappy for text in (*column.gap_texts, *column.style.missing))
        reason = "The rows are kept: a number gets the training rows' median, and text a category of its own."
        reason += f" Counted as a gap: {named(texts)}." if texts else ""
        yield Finding(
            "gaps",
            "note",
            f"{counted(total, 'cell is', 'cells are')} missing: {places}.",
            reason,
            _names(gappy),
        )


def spellings(columns: list[Column], choices: Choices) -> Iterator[Finding]:
    if merged := [column for column in columns if column.merged]:
        pairs = listed((f"{quoted(text)} as {quoted(label)}" for c in merged for text, label in c.merged), 3)
        cased = [c.name for c in merged if any(text.strip() != label for text, label in c.merged)]
        fix = Fix("Keep them apart", reduce(Choices.with_as_typed, cased, choices)) if cased else None
        message = f"Spellings were merged in {named(_names(merged))}: {pairs}."
        reason = "They differ only in letter case, letter width, spaces or a closing full stop."
        yield Finding("merged_spellings", "note", message, reason, _names(merged), fix)
    for name in (column.name for column in columns if column.name in choices.as_values):
        message = f"Texts such as NA count as values in {quoted(name)}."
        undo = Fix("Treat them as missing", choices.with_as_values(name, False))
        yield Finding("gap_words_kept", "note", message, "That was chosen.", (name,), undo)
    meant = {
        column.name: words
        for column in columns
        if column.name not in choices.as_values
        and (words := [label for label in column.labels or () if label.casefold() in DOUBTFUL_GAPS])
    }
    if meant:
        for name, words in meant.items():
            choices = choices.with_missing(name, (*choices.missing_in(name), *words))
        message = f"{named(sorted(set().union(*meant.values())))} in {named(meant)} was kept as a value."
        reason = "It could stand for a gap, but nothing else in the file says so."
        yield Finding("gap_or_value", "note", message, reason, tuple(meant), Fix("Treat as missing", choices))


def _names(columns: list[Column]) -> tuple[str, ...]:
    return tuple(column.name for column in columns)
