"""Keeps users' text as text, and writes figures the same way everywhere."""

import html
import re
from collections.abc import Iterable, Sequence

from knn_core.phrases import counted as counted

# An underscore inside a word means nothing to Markdown, and a screen reader would speak its backslash.
_PUNCTUATION = re.compile(r"(?!(?<=[^\W_])_[^\W_])[!-/:-@\[-`{-~]")
# Streamlit rewrites these even when escaped: emoji and icon codes, arrows and dashes, and web addresses.
_REWRITTEN = re.compile(r":(?=[\w+/-]+:|//)|(?<!\S)[-<>~](?=[-=>]+(?!\S))|(?<=\bwww)(?=\.)|(?<=\w)@(?=\w)")
_WORD_JOINER = "\u2060"


def md(text: object) -> str:
    """For anything that renders Markdown: messages, labels, captions."""
    joined = _REWRITTEN.sub(lambda found: found[0] + _WORD_JOINER, " ".join(str(text).split()))
    return _PUNCTUATION.sub(lambda found: "\\" + found[0], joined)


def chart_text(text: object, longest: int = 60) -> str:
    """For Plotly, which renders a few HTML tags."""
    whole = str(text)
    return html.escape(whole if len(whole) <= longest else whole[: longest - 1] + "…", quote=False)


def chart_names(names: Sequence[str], longest: int) -> list[str]:
    """`short_names`, for Plotly."""
    return [html.escape(name, quote=False) for name in short_names(names, longest)]


def short_names(names: Sequence[str], longest: int) -> list[str]:
    """Shortened in the middle, and only as far as leaves them all different."""

    def shortened(name: str, length: int) -> str:
        return name if len(name) <= length else f"{name[: length // 2]}…{name[len(name) - (length - 1) // 2 :]}"

    while len({shortened(name, longest) for name in names}) < len(set(names)):
        longest += 4
    return [shortened(name, longest) for name in names]


def points(difference: float) -> str:
    return f"{100 * abs(difference):.1f} points"


def runs(numbers: Iterable[int]) -> str:
    """1, 2, 3, 4, 9 as "1 to 4 and 9"."""
    groups: list[list[int]] = []
    for number in numbers:
        if groups and number == groups[-1][-1] + 1:
            groups[-1].append(number)
        else:
            groups.append([number])
    parts = [part for g in groups for part in ([f"{g[0]} to {g[-1]}"] if len(g) > 2 else map(str, g))]
    if len(parts) > 7:
        parts = [*parts[:6], f"more, up to {groups[-1][-1]}"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
