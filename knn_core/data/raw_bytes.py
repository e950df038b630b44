"""Looks into a file's bytes without copying them: on a large file, a copy costs a third of parsing it."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pyarrow as pa

BLOCK = 1 << 19  # stays in a core's cache
_LINE_END = re.compile(b"\n")


def is_ascii(content: memoryview) -> bool:
    codes = np.frombuffer(content, np.uint8)
    return not _sum_over_blocks(lambda start: int(codes[start : start + BLOCK].max() > 127), len(codes))


def occurrences(content: memoryview, pattern: bytes) -> int:
    codes = np.frombuffer(content, np.uint8)
    n_places = len(codes) - len(pattern) + 1

    def count(start: int) -> int:
        stop = min(start + BLOCK, n_places)
        hits = codes[start:stop] == pattern[0]
        for shift in range(1, len(pattern)):
            hits &= codes[start + shift : stop + shift] == pattern[shift]
        return int(np.count_nonzero(hits))

    return _sum_over_blocks(count, n_places)


def past_lines(text: memoryview, n_lines: int, start: int = 0) -> int:
    """The offset after that many line ends from `start`, or the end of a shorter text."""
    ends = [start, *(match.end() for match in islice(_LINE_END.finditer(text, start), n_lines))]
    return ends[-1] if len(ends) > n_lines else len(text)


def _sum_over_blocks(count: Callable[[int], int], size: int) -> int:
    starts, n_threads = range(0, size, BLOCK), pa.cpu_count()
    if len(starts) < 8 * n_threads:
        return sum(map(count, starts))
    with ThreadPoolExecutor(n_threads) as pool:
        return sum(pool.map(lambda first: sum(map(count, starts[first::n_threads])), range(n_threads)))
