"""What belongs to a browser, whichever of its tabs or connections made it."""

import os
import secrets
import time
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

from knn_core import Attempt, KnnError
from knn_core.maps.sketch import Sketch
from knn_ui.session import identity
from knn_ui.session.sources import SKETCH, Source

MOST_ATTEMPTS = 30
_MOST_UNDOS, _MOST_OWNERS = 30, 20_000


@dataclass
class Upload:
    content: bytes = field(repr=False)
    used_at: float = field(default_factory=time.monotonic)


@dataclass
class Work:
    """What an owner did with one dataset. Its sources are bare: the bytes are in `Owner.uploads`."""

    source: Source
    changes: dict[str, Any] = field(default_factory=dict)  # the settings that differ from where the dataset starts
    row: dict[str, str] = field(default_factory=dict)  # typed on Predict
    earlier: deque[Source] = field(default_factory=lambda: deque(maxlen=_MOST_UNDOS))
    attempts: tuple[Attempt, ...] = ()
    looks: int = 0  # the set-ups for which the test rows were on show
    looked_with: set[Attempt] = field(default_factory=set)
    new_rows: Source | None = None
    pairs: dict[str, int | None] = field(default_factory=dict)  # where the dataset's columns stand in that file

    def pin(self, attempt: Attempt) -> None:
        if attempt not in self.attempts:
            if len(self.attempts) >= MOST_ATTEMPTS:
                raise KnnError(f"A dataset keeps at most {MOST_ATTEMPTS} pinned attempts. Remove one first.")
            self.attempts += (attempt,)

    def unpin(self, attempt: Attempt) -> None:
        self.attempts = tuple(each for each in self.attempts if each != attempt)


@dataclass
class Progress:
    """Through the lesson."""

    guesses: dict[str, int] = field(default_factory=dict)  # for each step
    ks: dict[str, int] = field(default_factory=dict)  # for each step


@dataclass(eq=False)
class Owner:
    id: str = field(default_factory=secrets.token_hex)
    uploads: dict[str, Upload] = field(default_factory=dict)  # by a source's key
    works: dict[str, Work] = field(default_factory=dict)  # likewise, oldest first
    sketch: Sketch = field(default_factory=Sketch)
    lesson: Progress = field(default_factory=Progress)
    last_event: float = 0  # on a map, by the browser's clock
    seen_at: float = field(default_factory=time.monotonic)

    def with_content(self, source: Source) -> Source | None:
        """A private source with the bytes that it names now. None if they are gone."""
        if source.key == SKETCH:
            return replace(source, content=self.sketch.to_csv()) if self.sketch.is_dataset else None
        if upload := self.uploads.get(source.key):
            upload.used_at = time.monotonic()
            return replace(source, content=upload.content)
        return None

    def holds(self, key: str) -> bool:
        return key in self.uploads or (key == SKETCH and self.sketch.is_dataset)


owners: dict[str, Owner] = {}  # by secret


def owner_of(secret: str) -> Owner:
    return owners.get(secret) or owners.setdefault(secret, Owner())


def minutes_kept() -> float:
    """How long an owner's work waits for them after their last tab has closed."""
    return float(os.environ.get("KNN_LAB_KEEP_MINUTES", 120))


def expire() -> bool:
    """Drop those who have been away too long. Returns whether there were any."""
    by_age = sorted(list(owners.items()), key=lambda item: item[1].seen_at)  # noqa: C414 (others add meanwhile)
    since = time.monotonic() - 60 * minutes_kept()
    away = [
        secret for at, (secret, owner) in enumerate(by_age) if owner.seen_at < since or at < len(by_age) - _MOST_OWNERS
    ]
    for secret in away:
        owners.pop(secret, None)
    for retired in list(identity.successors):
        if identity.secret_for(retired) not in owners:
            del identity.successors[retired]
    return bool(away)
