"""Finds the copies of a row that no search can choose, because k earlier ones win every tie."""

import numpy as np

from knn_core.arrays import Floats, Ints


def has_many_copies(rows: Floats) -> bool:
    """Judged from a sample."""
    return len(rows) >= 4000 and np.unique(_keys(rows[:: len(rows) // 500]), return_counts=True)[1].max() >= 4


def without_spare_copies(rows: Floats, k: int) -> Ints:
    """The rows left when copies past the k-th go, in order."""
    order = np.argsort(_keys(rows), kind="stable")
    # Only a true copy continues a run, so rows that merely share a key are kept.
    starts_run = np.r_[True, (rows[order[1:]] != rows[order[:-1]]).any(axis=1)]
    places = np.arange(len(rows))
    return np.sort(order[places - np.maximum.accumulate(places * starts_run) < k])


def _keys(rows: Floats) -> Floats:
    return np.einsum("ij,j->i", rows, np.sqrt(np.arange(2, rows.shape[1] + 2) * np.pi))
