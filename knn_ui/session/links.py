"""What a tab shows into a link's query, and back. Names follow OPTIONS and the fields of a Source's parts."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any
from urllib.parse import parse_qs, urlencode

from knn_core import ModelSpec, SplitPlan
from knn_core.data import KINDS, Choices, ReadOptions
from knn_core.loading.simulation import Simulation
from knn_ui.session import identity
from knn_ui.session.link_values import field_types, from_texts, to_texts
from knn_ui.session.released_links import OF_THIS_RELEASE, Query, as_of_today
from knn_ui.session.settings import OPTIONS, Settings
from knn_ui.session.sources import SKETCH, UPLOAD, Source, shared_titles

_SOURCE_PARTS: dict[str, type] = {"options": ReadOptions, "choices": Choices}
_PART_OF = {each.name: part for part, record in _SOURCE_PARTS.items() for each in fields(record)}
_TYPES = field_types(*_SOURCE_PARTS.values(), SplitPlan, ModelSpec, Settings)
_OF_SIMULATION = {"rows": "rows", "features": "features", "spread": "noise", "share": "balance", "draw": "seed"}
_TYPES |= {name: field_types(Simulation)[field] for name, field in _OF_SIMULATION.items()}
_SEALED, _EXACT, _ROW = "own", "exact", "row."
_NAMES = {"data", *OPTIONS, *_PART_OF, *_OF_SIMULATION, *KINDS, *OF_THIS_RELEASE, _SEALED, _EXACT}


@dataclass(frozen=True)
class Link:
    source: Source = field(default_factory=Source)
    values: Mapping[str, Any] = field(default_factory=dict)  # settings; the others are where the dataset starts
    exact: frozenset[str] = frozenset()  # experiments that run on all rows
    row: Mapping[str, str] = field(default_factory=dict)  # typed on Predict


def in_full(settings: Settings, page: str) -> dict[str, Any]:
    """Every setting that bears on a page, so that a link outlives a changed default."""
    names = [name for name, option in OPTIONS.items() if option.page in (None, page)]
    return {name: settings.get(name) for name in names if settings.get(name) != ""}


def to_query(link: Link, secret: str = "") -> Query:
    """Of a visitor's own data, whatever could name a file, a column or a value is sealed with their `secret`."""
    source = link.source
    of_data = _source_query(source) | {_ROW + name: [text] for name, text in link.row.items()}
    values = {name: value for name, value in link.values.items() if value != ()}  # a query cannot say that
    settings = {name: to_texts(value, _TYPES[name]) for name, value in values.items()}
    settings |= {_EXACT: sorted(link.exact)} if link.exact else {}
    if not source.is_private:
        return {"data": [source.key]} | of_data | settings | OF_THIS_RELEASE
    of_data |= {name: settings.pop(name) for name, value in values.items() if _is_users_text(name, value)}
    sealed = identity.seal(urlencode({"key": source.key, "name": source.name} | of_data, doseq=True), secret)
    return {"data": [source.kind]} | settings | OF_THIS_RELEASE | {_SEALED: [sealed]}


def from_query(query: Mapping[str, Sequence[str]], secret: str = "") -> tuple[Link, list[str]]:
    """Also returns a notice for each value that fell back to its default.

    A link to data that `secret` does not open gives a private source with no name.
    """
    source, texts_of = _unsealed(as_of_today(query), secret)
    values, row, notices = {}, {}, []
    for name, texts in sorted(texts_of.items(), key=lambda item: item[0] != "data"):
        try:
            if name in OPTIONS:
                values[name] = _setting(name, texts)
            elif name.startswith(_ROW):
                row[name.removeprefix(_ROW)] = texts[-1]
            elif name not in _NAMES and (meant := difflib.get_close_matches(name[:60], _NAMES, 1, 0.8)):
                notices.append(f"The link's {name[:60]!r} is no setting, so it is passed over. Is {meant[0]!r} meant?")
            else:
                source = _with_source_value(source, name, texts)
        except ValueError:
            notices.append(f"The link's {name} = {texts[-1][:60]!r} is not valid, so the default is used.")
    return Link(source, values, frozenset(texts_of.get(_EXACT, ())), row), notices


def _is_users_text(name: str, value: Any) -> bool:
    return not (OPTIONS[name].choices or value is None or isinstance(value, int | float))


def _unsealed(query: Query, secret: str) -> tuple[Source, Query]:
    kind = query.get("data", [""])[-1]
    if kind not in (UPLOAD, SKETCH):
        return Source(), query
    opened = parse_qs(identity.unseal(query.get(_SEALED, [""])[-1], secret) or "", keep_blank_values=True)
    source = Source(opened.pop("key", [kind])[-1], name=opened.pop("name", [""])[-1])
    return source, {name: texts for name, texts in (query | opened).items() if name != "data"}


def _setting(name: str, texts: Sequence[str]) -> Any:
    option, value = OPTIONS[name], from_texts(texts, _TYPES[name])
    if option.choices and value not in option.choices:
        raise ValueError(value)
    if option.bounds and value is not None and not option.bounds[0] <= value <= option.bounds[1]:
        raise ValueError(value)
    Settings().set(**{name: value})  # the model and the split have checks of their own
    return value


def _source_query(source: Source) -> Query:
    query: Query = {}
    for name, part in _PART_OF.items():
        value = getattr(getattr(source, part), name)
        if name == "kinds":
            query |= {kind: [column for column, each in value if each == kind] for kind in KINDS}
        elif value != getattr(_SOURCE_PARTS[part](), name):
            query[name] = to_texts(value, _TYPES[name])
    for name, its_field in _OF_SIMULATION.items():
        if (value := getattr(source.simulation, its_field, None)) is not None:
            query[name] = to_texts(value, _TYPES[name])
    return {name: texts for name, texts in query.items() if texts}


def _with_source_value(source: Source, name: str, texts: Sequence[str]) -> Source:
    if name == "data":
        named = Source(texts[-1])
        if not (named.key in shared_titles() or named.is_teachers):  # loading says so if a file is gone
            raise ValueError(named.key)
        return named
    if name in _OF_SIMULATION and source.simulation:
        value = from_texts(texts, _TYPES[name])
        return replace(source, simulation=replace(source.simulation, **{_OF_SIMULATION[name]: value}))
    if name in KINDS:
        return replace(source, choices=_read_as(source.choices, texts, name))
    if part := _PART_OF.get(name):
        return replace(source, **{part: replace(getattr(source, part), **{name: from_texts(texts, _TYPES[name])})})
    return source


def _read_as(choices: Choices, columns: Iterable[str], kind: str) -> Choices:
    for column in columns:
        choices = choices.with_kind(column, kind)
    return choices
