"""The bounded queues that work waits in, so that one visitor's large job cannot stall the others."""

import bisect
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from knn_core.engine.pool import THREADS
from knn_ui.jobs.memory import SMALL, NoRoomError

_SECONDS_OF_COURTESY = 8  # after which a slow job goes on, however many maps and scores wait


class Queue:
    """A few jobs at a time. Next is the one that is due first."""

    def __init__(self, at_once: int, longest: int) -> None:
        self.at_once, self.longest = at_once, longest
        self._tickets: list[tuple[float, int]] = []
        self._moved = threading.Condition()

    @contextmanager
    def turn(self, tell: Callable[[int], None], due_at: float = 0) -> Iterator[None]:
        """While waiting, `tell` hears how many jobs are ahead; it gives up the place by raising."""
        ticket = due_at, threading.get_ident()
        with self._moved:
            if len(self._tickets) >= self.at_once + self.longest:
                raise NoRoomError("The server is busy with other visitors' work. Try again in a minute.")
            bisect.insort(self._tickets, ticket, lo=min(self.at_once, len(self._tickets)))
        try:
            while ahead := self._wait(ticket):
                tell(ahead)
            yield
        finally:
            with self._moved:
                self._tickets.remove(ticket)
                self._moved.notify_all()

    def __len__(self) -> int:
        return len(self._tickets)

    def wait_until_empty(self, seconds: float) -> None:
        with self._moved:
            self._moved.wait_for(lambda: not self._tickets, seconds)

    def _wait(self, ticket: tuple[float, int]) -> int:
        with self._moved:
            is_up = self._moved.wait_for(lambda: self._tickets.index(ticket) < self.at_once, timeout=0.2)
            return 0 if is_up else self._tickets.index(ticket)


class Gate:
    """Lets a few pages be drawn at a time. With dozens at once, they mostly fight over the interpreter."""

    def __init__(self, at_once: int, longest_wait: float) -> None:
        self._free, self._longest_wait, self._mine = threading.Semaphore(at_once), longest_wait, threading.local()

    @contextmanager
    def passing(self) -> Iterator[None]:
        self._mine.is_inside = self._free.acquire(timeout=self._longest_wait)
        try:
            yield
        finally:
            self.leave()

    def leave(self) -> None:
        """For a page that has more to do than to be drawn."""
        if getattr(self._mine, "is_inside", False):
            self._mine.is_inside = False
            self._free.release()


drawing = Gate(2, 1.0)
_longest = int(os.environ.get("KNN_LAB_QUEUE", 60))
_small = Queue(2, 10 * _longest)  # measured: with more at once, they mostly fight over the interpreter
_large = Queue(int(os.environ.get("KNN_LAB_LARGE_JOBS", 1)), _longest)
# Experiments of seconds, which would hold up the maps and scores. In a crowd, each has one core.
_slow = Queue(max(_large.at_once, min(THREADS, 4)), 10 * _longest)
_exact = Queue(_large.at_once, _longest)  # runs on all rows can take minutes, so nothing else waits for them


def queue_for(need: int, *, exact: bool, slow: bool) -> Queue:
    """Of other jobs, the memory that they need also says roughly how long they take."""
    return _exact if exact else _slow if slow else _large if need > SMALL else _small


def is_crowded(queue: Queue) -> bool:
    """Whether a slow experiment should leave the other cores to other jobs."""
    return queue is _slow and len(_slow) + len(_large) > 1


def give_way(queue: Queue, seconds_run: float) -> None:
    """A large job pauses for a moment while small ones are about, and a slow one while maps and scores are too."""
    if queue is not _small:
        _small.wait_until_empty(0.25)
    if queue is _slow and seconds_run < _SECONDS_OF_COURTESY:
        _large.wait_until_empty(0.5)
