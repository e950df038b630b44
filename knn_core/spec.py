"""The settings of a model, k apart."""

from dataclasses import dataclass

from knn_core.errors import KnnError, require_choice

METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski", "cosine")
SCALINGS = ("standard", "minmax", "robust", "none")
WEIGHTS = ("uniform", "distance")
TIE_RULES = ("first", "nearest")
GAP_FILLS = ("median", "code")
REDUCTIONS = ("none", "select", "pca")
GAP_CODE = -99999.0


@dataclass(frozen=True)
class ModelSpec:
    """How rows are prepared, compared and counted. k is no field, so a new k repeats no search."""

    metric: str = "euclidean"
    scaling: str = "standard"
    weights: str = "uniform"
    p: float = 3.0  # the Minkowski power; other metrics ignore it
    ties: str = "first"  # a tied vote goes to the first class, or to the nearest tied neighbour's
    gaps: str = "median"  # "code" writes GAP_CODE, to show what that does
    reduce: str = "none"  # keep the best features by ANOVA F, or the first principal components
    keep: int = 2  # how many of them
    unscaled: int = 0  # this many features at the end stay as they are; junk columns need it

    def __post_init__(self) -> None:
        require_choice("metric", self.metric, METRICS)
        require_choice("scaling", self.scaling, SCALINGS)
        require_choice("weights", self.weights, WEIGHTS)
        require_choice("ties", self.ties, TIE_RULES)
        require_choice("gaps", self.gaps, GAP_FILLS)
        require_choice("reduce", self.reduce, REDUCTIONS)
        if not self.p >= 1:
            raise KnnError(f"The Minkowski power p must be 1 or more, not {self.p}.")
        if self.keep < 1:
            raise KnnError(f"Keep at least one feature or component, not {self.keep}.")

    @property
    def power(self) -> float:
        """The Minkowski power that the search uses. Cosine is Euclidean on the unit sphere."""
        return {"manhattan": 1.0, "chebyshev": float("inf"), "minkowski": float(self.p)}.get(self.metric, 2.0)

    @property
    def scaling_when_on(self) -> str:
        """The scaling to set against none."""
        return "standard" if self.scaling == "none" else self.scaling

    @property
    def relative_cost(self) -> float:
        """Roughly how much longer a search takes than a Euclidean one."""
        return {"manhattan": 2.5, "chebyshev": 2.5, "minkowski": 8.0}.get(self.metric, 1.0)
