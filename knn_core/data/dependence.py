"""How a dataset's rows depend on each other, which decides what an automatic split holds out together."""

from dataclasses import dataclass
from typing import Literal

HeldOut = Literal["rows", "subjects", "blocks", "time"]


@dataclass(frozen=True)
class Dependence:
    """Decided once for a dataset. Noisy and sampled copies inherit it, so that they are split alike."""

    by: HeldOut = "rows"
    reason: str = "Nothing suggests that the rows depend on each other."
    evidence: str = ""  # the two scores, where they were measured


INDEPENDENT = Dependence()
