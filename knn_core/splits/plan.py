"""What the user asks of a split."""

from dataclasses import dataclass
from typing import Literal, get_args

from knn_core.errors import KnnError, require_choice

Scheme = Literal["kfold", "repeated", "loo"]
By = Literal["auto", "rows", "subjects", "blocks", "time"]
SCHEMES: tuple[Scheme, ...] = get_args(Scheme)
REPEATS = 5


@dataclass(frozen=True)
class SplitPlan:
    """How to part rows into training and test rows, and the training rows into folds.

    Parameters
    ----------
    test_share : the share held out for the test. Test rows chosen with the data replace it, unless it is 0.
    folds : the number of cross-validation folds.
    seed : of the shuffle, which also breaks ties between equal distances.
    scheme : "kfold"; "repeated", which is k-fold five times over; or "loo", which leaves out one at a time.
    stratify : keep the classes' shares alike on both sides.
    group_identical : keep identical rows on one side of every split.
    max_train, max_scored : for an estimate, use only so many training rows, and score only so many.
    by : what is held out together: "rows", "subjects", "blocks" of consecutive rows, or the latest "time".
        "auto" takes what was found when the data was loaded.

    Examples
    --------
    >>> SplitPlan(by="time").test_share
    0.3
    """

    test_share: float = 0.3
    folds: int = 5
    seed: int = 0
    scheme: Scheme = "kfold"
    stratify: bool = True
    group_identical: bool = True
    max_train: int | None = None
    max_scored: int | None = None
    by: By = "auto"

    def __post_init__(self) -> None:
        require_choice("scheme", self.scheme, SCHEMES)
        require_choice("way to split", self.by, get_args(By))
        if not 0 <= self.test_share < 1:
            raise KnnError(f"The test share must be at least 0 and below 1, not {self.test_share}.")
        if self.folds < 2:
            raise KnnError(f"Cross-validation needs 2 folds or more, not {self.folds}.")
        if not 0 <= self.seed < 2**31:
            raise KnnError(f"The seed must be a whole number from 0 to {2**31 - 1}, not {self.seed}.")
