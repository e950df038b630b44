"""The one rule for k.

An experiment caps k at the rows that it has, and its result says which k it used.
A result gives figures only for a k that was searched.
"""

import numpy as np

from knn_core.errors import KnnError


def capped(k: int, rows: int) -> int:
    if not isinstance(k, int | np.integer) or k < 1:
        raise KnnError(f"k must be a whole number, 1 or more, not {k}.")
    if rows < 1:
        raise KnnError("There are no other training rows to be neighbours. Lower the test share, or add rows.")
    return int(min(k, rows))


def searched(k: int, k_max: int) -> int:
    if not isinstance(k, int | np.integer) or not 1 <= k <= k_max:
        raise KnnError(f"This result holds k from 1 to {k_max:,}, not {k}. Choose one of those, or search further.")
    return int(k)
