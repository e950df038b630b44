"""One field's value as the texts of a query, by the field's type, so that a new field needs no code here."""

from collections.abc import Sequence
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import msgspec

_NAMES, _PAIRS = tuple[str, ...], tuple[tuple[str, str], ...]
_EQUALS = "%3D"  # in a pair's value; a column's name may hold the sign as it is


def field_types(*records: type) -> dict[str, Any]:
    return {name: hint for record in records for name, hint in get_type_hints(record).items()}


def to_texts(value: Any, hint: Any) -> list[str]:
    if hint == _NAMES:
        return list(value)
    if hint == _PAIRS:
        return [f"{column}={text.replace('=', _EQUALS)}" for column, text in value]
    if value is None:
        return [""]
    if isinstance(value, str | int | float):
        return [str(int(value) if isinstance(value, bool) else value)]
    return [msgspec.json.encode(value).decode()]


def from_texts(texts: Sequence[str], hint: Any) -> Any:
    """Raises ValueError for what is not of that type."""
    if hint == _NAMES:
        return tuple(sorted(set(texts)))
    if hint == _PAIRS:
        pairs = (text.rsplit("=", 1) for text in texts)
        return tuple(sorted((column, text.replace(_EQUALS, "=")) for column, text in pairs))
    text, kinds = texts[-1], get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    if not text and NoneType in kinds:
        return None
    for kind in kinds:
        with suppress(msgspec.MsgspecError):
            return msgspec.convert(text, kind, strict=False)
    try:
        return msgspec.json.decode(text, type=hint)
    except msgspec.MsgspecError as error:
        raise ValueError(text) from error
