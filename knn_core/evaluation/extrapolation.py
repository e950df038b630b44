"""What k-NN and a straight line predict beyond the rows that they have seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knn_core.arrays import Floats
from knn_core.data.rows import Rows
from knn_core.errors import KnnError
from knn_core.evaluation.baselines import rival_rows
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spaces.reduce import rank_features
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan, split_rows

_STEPS = 241


@dataclass(frozen=True, eq=False, repr=False)
class Extrapolation(Record):
    feature: str
    seen: tuple[float, float]  # its range in the training rows
    targets_seen: tuple[float, float]
    values: Floats
    knn: Floats
    linear: Floats

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"value": self.values, "knn": self.knn, "linear": self.linear})

    def _summary(self) -> str:
        return f"{self.feature!r} up to {self.values[-1]:.4g}: k-NN {self.knn[-1]:.4g}, linear {self.linear[-1]:.4g}"


def extrapolation(data: Rows, spec: ModelSpec, plan: SplitPlan, k: int) -> Extrapolation:
    """Move a typical row along the number most related to the target, to a whole range beyond each end.

    One that is never negative stops at zero.
    """
    train = split_rows(data, plan).train
    model, plain = fit_model(data, spec, train), fit_model(data, ModelSpec(), train[: rival_rows(data, "linear")])
    ranked = rank_features(plain.train, plain.targets, plain.task, plain.space.encoder.sources)
    known = plain.space.encoder.filled(data.X[train])
    numbers = [j for j in ranked if data.categories[j] is None and np.ptp(known[:, j]) > 0]
    if not numbers:
        raise KnnError("No feature is a number that varies, so there is no beyond.")
    j = next((j for j in numbers if len(np.unique(known[:, j])) > 2), numbers[0])
    low, high = known[:, j].min(), known[:, j].max()
    X = np.tile(plain.space.row_near(np.median(plain.train, axis=0) + 1e-9 * plain.train.mean(axis=0)), (_STEPS, 1))
    X[:, j] = np.linspace(max(2 * low - high, 0 if low >= 0 else -np.inf), 2 * high - low, _STEPS)
    linear = plain.task.rival_answers("linear", plain.train, plain.targets, plain.space.points(X))
    predictions = (answers.predicted.astype(float) for answers in (model.predict(model.space.points(X), k), linear))
    return Extrapolation(
        data.features[j], (low, high), (model.targets.min(), model.targets.max()), X[:, j], *predictions
    )
