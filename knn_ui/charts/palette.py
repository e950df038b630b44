"""One colour and one shape for each class, everywhere; and the colours of curves, which no class has."""

from collections.abc import Sequence

# Okabe and Ito's colour-blind-safe set comes first, then Tol's; all are legible on light and dark.
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#bdb32e", "#8c8c8c", "#aa4499"),
    *("#8a5a2b", "#44bb99", "#ee3377", "#6a5acd", "#2f7d32", "#ee8866", "#33bbee", "#a23b52", "#99bb55"),
    *("#4d7c8a", "#c49bf0", "#b8860b", "#cc3311", "#7f9fd1", "#6b7a1e", "#d9a5a0", "#009988"),
)
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "x")
_GLYPHS = dict(zip(_SHAPES, "●■▲◆▼✚✖", strict=True))

MAIN, RIVAL, THIRD, QUIET = "#6d63e0", "#e0529c", "#14a3a3", "#8a8fa0"
TRUE = "#c27c0e"  # what only a known truth can tell


def class_styles(classes: Sequence[str]) -> list[dict[str, str]]:
    # Letters keep their own style, so that a sketch's colours stay put as its classes come and go.
    lettered = all(len(name) == 1 and "A" <= name <= "Z" for name in classes)
    places = [ord(name) - ord("A") for name in classes] if lettered else range(len(classes))
    return [
        {"name": name, "colour": _COLOURS[i % len(_COLOURS)], "shape": _SHAPES[i % len(_SHAPES)]}
        for name, i in zip(classes, places, strict=True)
    ]


def glyph(style: dict[str, str]) -> str:
    return _GLYPHS[style["shape"]]
