"""What the user decided about a table's columns. Whatever is not named here keeps its default."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

from knn_core.errors import KnnError, require_choice

TaskName = Literal["classification", "regression"]
KINDS = ("number", "category")


@dataclass(frozen=True)
class Choices:
    target: str | None = None
    use: tuple[str, ...] = ()  # left out by default, and put back in
    ignore: tuple[str, ...] = ()
    kinds: tuple[tuple[str, str], ...] = ()
    missing: tuple[tuple[str, str], ...] = ()  # (column, a value that stands for a gap)
    cut: int | None = None  # cut a continuous target into this many classes
    as_typed: tuple[str, ...] = ()  # columns in which letter case counts and NA is a value
    task: TaskName | None = None
    as_values: tuple[str, ...] = ()  # columns in which NA and the like are values; spellings still merge
    subject: str | None = None  # the column that says whose each row is
    time: str | None = None  # the column that says when each row was recorded
    independent: bool = False  # do not look for subjects or drift
    test_where: tuple[str, str] | None = None  # (column, value): the test rows
    test_first: int | None = None
    test_last: int | None = None

    def __post_init__(self) -> None:
        for _, kind in self.kinds:
            require_choice("kind of column", kind, KINDS)
        if self.task is not None:
            require_choice("task", self.task, get_args(TaskName))
        if self.cut is not None and self.task == "regression":
            raise KnnError("A target that is cut into classes is no amount. Leave out the cut, or the task.")
        if self.cut is not None and self.cut < 2:
            raise KnnError(f"Cut the target into 2 classes or more, not {self.cut}.")
        if sum(way is not None for way in (self.test_where, self.test_first, self.test_last)) > 1:
            raise KnnError("Choose the test rows in one way only.")
        if any(count is not None and count < 1 for count in (self.test_first, self.test_last)):
            raise KnnError("Choose at least 1 test row.")

    @property
    def splitting_columns(self) -> set[str]:
        """Those that decide the split."""
        return {name for name in (self.subject, self.time, *(self.test_where or ())[:1]) if name is not None}

    @property
    def not_the_target(self) -> set[str]:
        return {*self.ignore, *self.splitting_columns}

    @property
    def named_columns(self) -> set[str]:
        paired = [name for name, _ in (*self.kinds, *self.missing)]
        target = [] if self.target is None else [self.target]
        return {*target, *self.use, *self.ignore, *self.as_typed, *self.as_values, *paired, *self.splitting_columns}

    def missing_in(self, name: str) -> tuple[str, ...]:
        return tuple(value for column, value in self.missing if column == name)

    def with_target(self, name: str | None) -> "Choices":
        if name == self.target:
            return self
        freed = self.with_test_rows() if self.test_where and self.test_where[0] == name else self
        subject, time = (None if each == name else each for each in (self.subject, self.time))
        return replace(freed, target=name, task=None, cut=None, subject=subject, time=time)

    def with_test_rows(
        self, where: tuple[str, str] | None = None, first: int | None = None, last: int | None = None
    ) -> "Choices":
        """With none of these, the test rows are drawn again."""
        return replace(self, test_where=where, test_first=first, test_last=last)

    def with_task(self, task: TaskName | None) -> "Choices":
        return replace(self, task=task, cut=self.cut if task == "classification" else None)

    def with_use(self, name: str, use: bool) -> "Choices":
        return replace(self, use=_toggled(self.use, name, use), ignore=_toggled(self.ignore, name, not use))

    def with_kind(self, name: str, kind: str) -> "Choices":
        return replace(self, kinds=tuple(sorted({**dict(self.kinds), name: kind}.items())))

    def with_missing(self, name: str, values: Iterable[object]) -> "Choices":
        """Replace the values that stand for a gap in one column."""
        texts = [values] if isinstance(values, str) else map(str, values)
        declared = {(name, text.strip()) for text in texts if text.strip()}
        others = {pair for pair in self.missing if pair[0] != name}
        return replace(self, missing=tuple(sorted(others | declared)))

    def with_cut(self, classes: int | None) -> "Choices":
        return replace(self, cut=classes, task=None if classes else self.task)

    def with_as_typed(self, name: str, as_typed: bool = True) -> "Choices":
        return replace(self, as_typed=_toggled(self.as_typed, name, as_typed))

    def with_as_values(self, name: str, as_values: bool = True) -> "Choices":
        return replace(self, as_values=_toggled(self.as_values, name, as_values))


def _toggled(names: tuple[str, ...], name: str, present: bool) -> tuple[str, ...]:
    return tuple(sorted({*names, name} if present else set(names) - {name}))
