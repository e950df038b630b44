"""The errors that a user can cause."""

from collections.abc import Collection


class KnnError(ValueError):
    """Bad input or settings. The message is plain text that names the cause and a remedy."""


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise KnnError(f"Unknown {name} {value!r}. Choose one of: {', '.join(choices)}.")
