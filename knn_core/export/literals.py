"""Values as Python source. Whatever comes from a user's file enters exported code through here."""

from collections.abc import Iterable

LINE_WIDTH = 100
INDENT = "    "


def literal(value: object) -> str:
    if isinstance(value, dict):
        return bracketed("{", (f"{literal(key)}: {literal(item)}" for key, item in value.items()), "}")
    if isinstance(value, list):
        return bracketed("[", map(literal, value), "]")
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and not {"'", '"'} & set(value) else text


def call(function: str, *arguments: str, **keywords: str | None) -> str:
    """All arguments are source already. A keyword that is None is left out."""
    given = [f"{name}={source}" for name, source in keywords.items() if source is not None]
    return bracketed(f"{function}(", [*arguments, *given], ")")


def bracketed(opening: str, items: Iterable[str], closing: str) -> str:
    """On one line if that is short, else filled into indented lines."""
    sources = list(items)
    flat = opening + ", ".join(sources) + closing
    if len(flat) <= LINE_WIDTH - 15 and "\n" not in flat:
        return flat
    lines: list[str] = []
    for source in sources:
        if lines and "\n" not in lines[-1] + source and len(lines[-1] + source) < LINE_WIDTH - 10:
            lines[-1] += f" {source},"
        else:
            lines.append(f"{source},")
    body = "\n".join(lines).replace("\n", "\n" + INDENT)
    return f"{opening}\n{INDENT}{body}\n{closing}"
