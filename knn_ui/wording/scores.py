"""A score, and a change in one, in words."""

from knn_core.tasks import Measure
from knn_core.tasks.measures import amount_text


def in_full(measure: Measure, score: float) -> str:
    """To four decimals; an error in the target's units, to six digits."""
    return f"{score:.4f}" if measure.perfect else amount_text(score, 6)


def change(measure: Measure, before: float, after: float) -> str:
    """Such as "worsens from 94.4% to 69.1%"."""
    first, second = measure.format(before), measure.format(after)
    if first == second:
        return f"stays at {first}"
    return f"{'improves' if measure.merit(after - before) > 0 else 'worsens'} from {first} to {second}"
