"""Settings to a link's query, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from knn_core.data import KINDS, Choices, ReadOptions
from knn_ui.session.settings import OPTIONS, Settings
from knn_ui.session.sources import Source, shared_titles

Query = dict[str, list[str]]

_READING = tuple(field.name for field in fields(ReadOptions))
_COLUMN_LISTS = ("use", "ignore", "as_typed")


def to_query(settings: Settings, source: Source, page: str) -> Query:
    """Every value is written out, so that a link outlives a changed default. Private data never is."""
    names = [name for name, option in OPTIONS.items() if option.page in (None, page)]
    if source.is_private:
        names = [name for name in names if name not in ("x", "y", "reveal")]
    values = {name: [_text(settings.get(name))] for name in names if settings.get(name) != ""}
    return values if source.is_private else _source_query(source) | values


def from_query(query: Mapping[str, Sequence[str]]) -> tuple[Settings, Source, list[str]]:
    """Also returns a notice for each value that fell back to its default."""
    settings, source, notices = Settings(), Source(), []
    for name, texts in query.items():
        try:
            if name in OPTIONS:
                settings = settings.set(**{name: _parse(name, texts[-1])})
            else:
                source = _with_source_value(source, name, texts)
        except ValueError:
            notices.append(f"The link's {name} = {texts[-1][:60]!r} is not valid, so the default is used.")
    return settings, source, notices


def _text(value: Any) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def _parse(name: str, text: str) -> Any:
    option, kind = OPTIONS[name], type(Settings().get(name))
    value = bool(("0", "1").index(text)) if kind is bool else kind(text)
    if option.choices and value not in option.choices:
        raise ValueError(text)
    if option.bounds and not option.bounds[0] <= value <= option.bounds[1]:
        raise ValueError(text)
    return value


def _source_query(source: Source) -> Query:
    choices = source.choices
    singles = {"data": source.key, "target": choices.target, "cut": choices.cut, **vars(source.options)}
    query = {name: [str(value)] for name, value in singles.items() if value is not None}
    query |= {name: list(getattr(choices, name)) for name in _COLUMN_LISTS}
    query |= {kind: [column for column, each in choices.kinds if each == kind] for kind in KINDS}
    query["missing"] = [f"{column}={value}" for column, value in choices.missing]
    return {name: texts for name, texts in query.items() if texts}


def _with_source_value(source: Source, name: str, texts: Sequence[str]) -> Source:
    text: Any = int(texts[-1]) if name in ("cut", "header_line") else texts[-1]
    if name == "data":
        if text not in shared_titles():
            raise ValueError(text)
        return replace(source, key=text)
    if name in _READING:
        return replace(source, options=replace(source.options, **{name: text}))
    return replace(source, choices=_with_choice(source.choices, name, text, texts))


def _with_choice(choices: Choices, name: str, value: Any, texts: Sequence[str]) -> Choices:
    changes: dict[str, Any] = {}
    if name in ("target", "cut"):
        changes[name] = value
    elif name in _COLUMN_LISTS:
        changes[name] = tuple(sorted(set(texts)))
    elif name in KINDS:
        changes["kinds"] = tuple(sorted({**dict(choices.kinds), **dict.fromkeys(texts, name)}.items()))
    elif name == "missing":
        pairs = (text.rsplit("=", 1) for text in texts)
        changes[name] = tuple(sorted((column, code) for column, code in pairs))
    return replace(choices, **changes)
