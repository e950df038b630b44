"""A file's bytes, looked into without copying: on a large file, a copy costs a quarter of parsing it."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pyarrow as pa

from knn_core.arrays import Ints

BLOCK = 1 << 20  # stays in the cache
_USUAL_PATTERNS = (b"\n", b"\r", b'"')
_LINE_END = re.compile(b"\n")


class RawText:
    """One pass over the bytes answers what is asked of every file."""

    def __init__(self, view: memoryview) -> None:
        self.view, self._codes = view, np.frombuffer(view, np.uint8)

        def survey(block: slice) -> list[int]:
            return [self._codes[block].max() > 127, *(self._count_in(block, each) for each in _USUAL_PATTERNS)]

        totals = _sum_over_blocks(survey, len(view), 1 + len(_USUAL_PATTERNS)).tolist()
        self.is_ascii: bool = not totals[0]
        self._counts: dict[bytes, int] = dict(zip(_USUAL_PATTERNS, totals[1:], strict=True))

    def count(self, pattern: bytes) -> int:
        if pattern in self._counts:
            return self._counts[pattern]
        return int(_sum_over_blocks(lambda block: [self._count_in(block, pattern)], len(self.view), 1)[0])

    def past_lines(self, n_lines: int, start: int = 0) -> int:
        """The offset after that many line ends from `start`, or the end of a shorter text."""
        ends = [start, *(match.end() for match in islice(_LINE_END.finditer(self.view, start), n_lines))]
        return ends[-1] if len(ends) > n_lines else len(self.view)

    def _count_in(self, block: slice, pattern: bytes) -> int:
        """Of the occurrences that start in the block."""
        last = self._codes[len(pattern) - 1 :][block]
        hits = last == pattern[-1]
        for shift, code in enumerate(pattern[:-1]):
            hits &= self._codes[block.start + shift :][: len(last)] == code
        return int(np.count_nonzero(hits))


def _sum_over_blocks(count: Callable[[slice], list[int]], size: int, n_counts: int) -> Ints:
    blocks, n_threads = [slice(start, start + BLOCK) for start in range(0, size, BLOCK)], pa.cpu_count()

    def total(chosen: list[slice]) -> Ints:
        return np.array(list(map(count, chosen)), np.int64).reshape(-1, n_counts).sum(axis=0)

    if len(blocks) < 8 * n_threads:
        return total(blocks)
    with ThreadPoolExecutor(n_threads) as pool:
        return np.array(list(pool.map(total, (blocks[first::n_threads] for first in range(n_threads))))).sum(axis=0)
