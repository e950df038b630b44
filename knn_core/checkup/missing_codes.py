"""Numbers that probably stand for a gap: -99999, 999, a blood pressure of zero."""

from collections.abc import Iterator

import numpy as np

from knn_core.arrays import Floats
from knn_core.data.prepared import Prepared
from knn_core.findings import Finding, Fix
from knn_core.phrases import counted, listed, quoted
from knn_core.reading.spelling import number_text

NINES = {sign * (10.0**digits - 1 + tenths) for sign in (1, -1) for digits in range(2, 10) for tenths in (0, 0.9)}
SMALL_CODES = {-1.0, -9.0}
SAMPLED_ROWS = 20_000
FEWEST_VALUES = 15  # on a shorter scale, 0 and -1 are steps like any other


def missing_codes(data: Prepared) -> Iterator[Finding]:
    numbers = {name: data.schema[name].present for name in data.features if data.schema[name].kind == "number"}
    codes = {name: code for name, values in numbers.items() if (code := _far_code(values)) is not None}
    if codes:
        reason = "It lies far from the other values. Taken as a number, it decides who the neighbours are."
        yield _finding(data, "missing_code", codes, reason)
    positives = {name: rest for name, values in numbers.items() if (rest := _above_zeros(values)) is not None}
    if any(rest.min() > 1.5 * rest.std() for rest in positives.values()):
        # Where one column writes 0 for a gap, others in the file do too, so less evidence will do.
        zeros = {name: 0.0 for name, rest in positives.items() if _thins_towards_zero(rest)}
        if zeros:
            reason = "The other values stay well above zero, so a zero probably means “not measured”."
            yield _finding(data, "impossible_zeros", zeros, reason)


def _finding(data: Prepared, code: str, suspects: dict[str, float], reason: str) -> Finding:
    choices, places = data.choices, []
    for name, value in suspects.items():
        choices = choices.with_missing(name, (*choices.missing_in(name), number_text(value)))
        count = int((data.schema[name].values == value).sum())
        places.append(f"{number_text(value)} in {quoted(name)} ({counted(count, 'row')})")
    message = f"Probably a code for a missing value: {listed(places)}."
    return Finding(code, "warning", message, reason, tuple(suspects), Fix("Treat as missing", choices))


def _sample(values: Floats) -> Floats:
    return values[:: max(1, len(values) // SAMPLED_ROWS)]


def _far_code(values: Floats) -> float | None:
    for code in (float(values.min()), float(values.max())) if len(values) else ():
        if code not in NINES and code not in SMALL_CODES:
            continue
        rest = values[values != code]
        if len(rest) < 4 or not np.ptp(rest):
            continue
        if code in SMALL_CODES:
            repeats = len(values) - len(rest) > 1
            if repeats and rest.min() >= 0 and len(np.unique(_sample(rest))) >= FEWEST_VALUES:
                return code
        elif np.abs(rest - code).min() > np.ptp(rest) / (1 if abs(code) < 100 else 2) or code < 0 <= rest.min():
            return code
    return None


def _above_zeros(values: Floats) -> Floats | None:
    """The positive values of a measurement that has zeros and nothing below them."""
    if not len(values) or values.min() != 0:
        return None
    rest = _sample(values[values > 0])
    return rest if len(rest) > len(_sample(values)) / 3 and len(np.unique(rest)) >= FEWEST_VALUES else None


def _thins_towards_zero(rest: Floats) -> bool:
    step = np.median(np.diff(np.unique(rest)))
    return bool(rest.min() > 3 * step and np.quantile(rest, 0.05) > np.median(rest) / 4)
