"""A guess about the data, once shown, is a choice; and a choice lasts for as long as its column does."""

from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any

from knn_core import Dataset
from knn_core.data import Choices


def settled(data: Dataset) -> Choices:
    """The dataset's choices, with what was guessed filled in. A guess that is not sure is still a question."""
    if not data.target_is_sure:
        return data.choices
    task = data.choices.task if data.choices.cut else data.task
    return replace(data.choices, target=data.target, task=task, subject=data.subject, time=data.time)


def kept(choices: Choices, before: Choices, as_shown: Choices) -> Choices:
    """`choices`, which were made from `before`. What both leave open stays as it was shown."""
    if choices.target is None and before.target is None:
        choices = replace(choices, target=as_shown.target)
    if choices.target == as_shown.target and not (choices.task or choices.cut or before.task or before.cut):
        choices = replace(choices, task=as_shown.task)
    if choices.target == as_shown.target and leaves_split_open(before) and leaves_split_open(choices):
        choices = replace(choices, subject=as_shown.subject, time=as_shown.time)
    return choices


def leaves_split_open(choices: Choices) -> bool:
    return choices.subject is None and choices.time is None and not choices.independent


def within(choices: Choices, columns: Collection[str]) -> Choices:
    """Without the choices about columns that are not among these."""

    def fits(name: str, value: Any) -> bool:
        return Choices(**{name: value}).named_columns <= set(columns)

    left: dict[str, Any] = {}
    for field in fields(Choices):
        value = getattr(choices, field.name)
        if field.default == ():
            left[field.name] = tuple(each for each in value if fits(field.name, (each,)))
        elif fits(field.name, value):
            left[field.name] = value
    fitting = Choices(**left)
    return fitting if fitting.target == choices.target else replace(fitting, task=None, cut=None)
