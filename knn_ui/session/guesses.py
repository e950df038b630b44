"""A guess about the data, once shown, is a choice; and a choice lasts for as long as its column does."""

from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any

from knn_core import Dataset
from knn_core.data import Choices


def settled(data: Dataset, choices: Choices | None = None) -> Choices:
    """`choices`, by default the dataset's own, with what was guessed for `data` filled in."""
    before = data.choices
    choices = choices or before
    if choices.target is None and before.target is None:
        choices = replace(choices, target=data.target)
    if choices.target == data.target and not (choices.task or choices.cut or before.task or before.cut):
        choices = replace(choices, task=data.task)
    return choices


def within(choices: Choices, columns: Collection[str]) -> Choices:
    """Without the choices about columns that are not among these."""

    def fits(name: str, value: Any) -> bool:
        return Choices(**{name: value}).named_columns <= set(columns)

    kept: dict[str, Any] = {}
    for field in fields(Choices):
        value = getattr(choices, field.name)
        if field.default == ():
            kept[field.name] = tuple(each for each in value if fits(field.name, (each,)))
        elif fits(field.name, value):
            kept[field.name] = value
    fitting = Choices(**kept)
    return fitting if fitting.target == choices.target else replace(fitting, task=None, cut=None)
