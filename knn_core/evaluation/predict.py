"""Predictions for new rows, from a model refitted on every labelled row."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from knn_core.arrays import Bools, Floats, Ints
from knn_core.data import Dataset
from knn_core.engine.search import Neighbors
from knn_core.model import Model, fit_model
from knn_core.records import Record
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan, split_rows
from knn_core.tasks.vote import Votes

FAR_FACTOR = 1.5


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Record):
    model: Model
    k: int
    neighbors: Neighbors

    def at(self, k: int) -> "Predictions":
        return replace(self, k=min(k, self.neighbors.indices.shape[1]))

    @cached_property
    def votes(self) -> Votes:
        return self.model.vote(self.neighbors, self.k)

    @property
    def far(self) -> Bools:
        """Much farther from the data than training rows are from each other."""
        return self.neighbors.distances[:, 0] > FAR_FACTOR * self.model.usual_gap

    @property
    def known(self) -> Bools:
        """Identical to a row that the model holds."""
        return self.neighbors.distances[:, 0] == 0

    def right_of(self, truth: Ints) -> tuple[int, int]:
        """How many are right, of those with a known label (a code of 0 or more)."""
        return int((self.votes.winners == truth).sum()), int((truth >= 0).sum())

    def to_frame(self) -> pd.DataFrame:
        names = pd.Categorical.from_codes(self.votes.winners, list(self.model.data.classes))
        vote = {"vote_share": self.votes.shares.round(4), "tied": self.votes.tied}
        return pd.DataFrame({"predicted": names, **vote, "far_from_data": self.far})

    def _summary(self) -> str:
        return f"{len(self.far):,} rows, {self.votes.tied.sum():,} tied, {self.far.sum():,} far from the data"


def final_model(data: Dataset, spec: ModelSpec = ModelSpec(), plan: SplitPlan = SplitPlan()) -> Model:
    """Fitted on all rows. The plan's seed gives the order that breaks ties."""
    return fit_model(data, spec, split_rows(data, replace(plan, test_share=0, max_train=None)).train)


def predict(model: Model, X: Floats, k: int = 5) -> Predictions:
    """X holds rows coded as the model's dataset is; `read_new_rows` makes it from a file."""
    return Predictions(model, k, model.neighbors(model.points(np.atleast_2d(X)), k))
