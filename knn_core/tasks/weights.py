"""How much a neighbour counts, in a vote and in a mean alike."""

from knn_core.arrays import Floats
from knn_core.engine.jit import helper


@helper
def weight_of(distances: Floats, rank: int, weighted: bool) -> float:
    """1, or 1/distance. Exact matches, where there are any, count alone."""
    if not weighted:
        return 1.0
    return 1 / distances[rank] if distances[0] > 1e-300 else 1.0 * (distances[rank] <= 1e-300)
