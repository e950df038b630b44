"""The settings of a model, k apart."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from knn_core.errors import KnnError, require_choice

Metric = Literal["euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "gower"]
Scaling = Literal["standard", "minmax", "robust", "none"]
Weighting = Literal["uniform", "distance"]
TieRule = Literal["first", "nearest"]
GapFill = Literal["median", "code"]
Reduction = Literal["none", "select", "pca"]
Learning = Literal["none", "weights", "nca"]

METRICS: tuple[Metric, ...] = get_args(Metric)
SCALINGS: tuple[Scaling, ...] = get_args(Scaling)
WEIGHTS: tuple[Weighting, ...] = get_args(Weighting)

GAP_CODE = -99999.0
K, K_MAX = 5, 50  # the defaults of every function


@dataclass(frozen=True)
class ModelSpec:
    """How rows are prepared, compared and counted. k is no field, so a new k repeats no search.

    Parameters
    ----------
    metric : "euclidean", "manhattan", "chebyshev", "minkowski", "cosine" or "gower"
        Gower's is the mean over features of a number's difference as a share of its range,
        and of 0 or 1 for a category. It ignores `scaling`.
    scaling : "standard", "minmax", "robust" or "none"
    weights : "uniform" or "distance"
        Whether each neighbour counts 1 or 1/distance.
    p : float
        The Minkowski power; other metrics ignore it.
    ties : "first" or "nearest"
        A tied vote goes to the first class, or to that of the nearest tied neighbour.
    gaps : "median" or "code"
        What fills a missing number. "code" writes -99999, to show what that does.
    reduce : "none", "select" or "pca"
        Keep the features most related to the target, or the first principal components.
    keep : int
        How many of them.
    unscaled : int
        This many features at the end are not scaled; junk columns need it.
    balance : bool
        Divide each class's votes by its number of training rows.
    learn : "none", "weights" or "nca"
        Multiply each feature by its importance in a small forest, or learn a linear map by NCA.
    interest : str, optional
        The class that precision, recall, F1, AUC and the cut-off are about. By default the rarest.
    cutoff : float, optional
        Predict the class of interest wherever its share of the vote is at least this.

    `ties`, `balance`, `interest` and `cutoff` are about classes, and do nothing to an amount.

    Examples
    --------
    >>> ModelSpec(metric="manhattan", weights="distance").scaling
    'standard'
    """

    metric: Metric = "euclidean"
    scaling: Scaling = "standard"
    weights: Weighting = "uniform"
    p: float = 3.0
    ties: TieRule = "first"
    gaps: GapFill = "median"
    reduce: Reduction = "none"
    keep: int = 2
    unscaled: int = 0
    balance: bool = False
    learn: Learning = "none"
    interest: str | None = None
    cutoff: float | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            require_choice(name, getattr(self, name), choices)
        if not self.p >= 1:
            raise KnnError(f"The Minkowski power p must be 1 or more, not {self.p}.")
        if self.keep < 1:
            raise KnnError(f"Keep at least one feature or component, not {self.keep}.")
        if self.cutoff is not None and not 0 <= self.cutoff <= 1:
            raise KnnError(f"The cut-off is a share of the vote, from 0 to 1, not {self.cutoff}.")

    @property
    def for_search(self) -> "ModelSpec":
        """Without the rules of the vote. Models that agree in this have the same neighbours."""
        return replace(self, weights="uniform", ties="first", balance=False, interest=None, cutoff=None)

    @property
    def learns(self) -> bool:
        return self.learn != "none"

    @property
    def reads_targets(self) -> bool:
        """Whether other training targets would give other neighbours."""
        return self.learns or self.reduce == "select"

    @property
    def power(self) -> float:
        """The Minkowski power that the search uses. Cosine is Euclidean on the unit sphere."""
        powers = {"manhattan": 1.0, "gower": 1.0, "chebyshev": float("inf"), "minkowski": float(self.p)}
        return powers.get(self.metric, 2.0)

    @property
    def scaling_when_on(self) -> Scaling:
        """The scaling to set against none."""
        return "standard" if self.scaling == "none" else self.scaling

    @property
    def relative_cost(self) -> float:
        """Roughly how much longer a search takes than a Euclidean one."""
        return {"manhattan": 2.5, "gower": 2.5, "chebyshev": 2.5, "minkowski": 8.0}.get(self.metric, 1.0)


_CHOICES = {
    "metric": METRICS,
    "scaling": SCALINGS,
    "weights": WEIGHTS,
    "ties": get_args(TieRule),
    "gaps": get_args(GapFill),
    "reduce": get_args(Reduction),
    "learn": get_args(Learning),
}
