"""What was changed in the data or looks wrong, and the way to mend it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from knn_core.choices import Choices
from knn_core.errors import KnnError

Severity = Literal["warning", "note"]


@dataclass(frozen=True)
class Fix:
    label: str
    choices: Choices  # complete: build the dataset again with these


@dataclass(frozen=True)
class Finding:
    """The texts are plain, and hold the user's own words: never render them as Markdown."""

    code: str
    severity: Severity
    message: str
    reason: str
    columns: tuple[str, ...] = ()
    fix: Fix | None = None

    def __str__(self) -> str:
        return f"{self.message} {self.reason}"


class FixableError(KnnError):
    """An error with a one-click remedy."""

    def __init__(self, message: str, fix: Fix) -> None:
        super().__init__(message)
        self.fix = fix

    def __reduce__(self) -> tuple[type, tuple[str, Fix]]:
        return type(self), (str(self), self.fix)


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: finding.severity != "warning"))
