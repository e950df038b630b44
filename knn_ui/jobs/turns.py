"""The bounded queues that work waits in, so that one visitor's large job cannot stall the others."""

import bisect
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from knn_ui.jobs.memory import SMALL, NoRoomError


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
_slow = Queue(_large.at_once, 10 * _longest)  # experiments of seconds, which would hold up the maps and scores
_exact = Queue(_large.at_once, _longest)  # runs on all rows can take minutes, so nothing else waits for them


def queue_for(need: int, *, exact: bool, slow: bool) -> Queue:
    """Of other jobs, the memory that they need also says roughly how long they take."""
    return _exact if exact else _slow if slow else _large if need > SMALL else _small


def hold_back(queue: Queue) -> None:
    """A slow experiment starts once the maps and scores that wait are done, or some seconds have passed."""
    if queue is _slow:
        _large.wait_until_empty(4)


def give_way(queue: Queue) -> None:
    """A large job pauses for a moment while small ones are about."""
    if queue is not _small:
        _small.wait_until_empty(0.25)
