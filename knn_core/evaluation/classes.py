"""An evaluation of classes, class by class, and what a cut-off on the vote would do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix_at_thresholds

from knn_core.arrays import Floats
from knn_core.errors import KnnError
from knn_core.evaluation.verdict import Evaluation
from knn_core.phrases import quoted
from knn_core.records import Record
from knn_core.tasks import Classification


def confusion_frame(result: Evaluation) -> pd.DataFrame:
    table = pd.DataFrame(result.confusion, columns=[f"predicted {name}" for name in result.data.classes])
    table.insert(0, "true class", result.data.classes)
    return table


def by_class(result: Evaluation) -> pd.DataFrame:
    """How many rows of each class are found, and how often a prediction of it is right."""
    found, rows, predicted = result.confusion.diagonal(), result.confusion.sum(axis=1), result.confusion.sum(axis=0)
    recall, precision = (found / np.where(sizes, sizes, np.nan) for sizes in (rows, predicted))
    columns = {"rows": rows, "found": found, "recall": recall, "predicted": predicted, "precision": precision}
    false_alarm_rate = (predicted - found) / np.maximum(result.total - rows, 1)
    return pd.DataFrame({"class": result.data.classes, **columns, "false_alarm_rate": false_alarm_rate})


def of_interest(result: Evaluation) -> pd.Series:
    """The row of `by_class` for the class of interest."""
    assert isinstance(result.task, Classification)
    return by_class(result).iloc[result.task.interest]


def commonest_mistake(result: Evaluation) -> tuple[tuple[str, str], int]:
    """Its true and its predicted class, and how many rows."""
    mistakes = result.confusion * ~np.eye(len(result.data.classes), dtype=bool)
    true, predicted = divmod(int(mistakes.argmax()), len(mistakes))
    return (result.data.classes[true], result.data.classes[predicted]), int(mistakes.max())


def by_share(result: Evaluation) -> pd.DataFrame:
    """How often the answer is right, for each vote share to the nearest tenth."""
    right = pd.Series(result.predictions == result.truth)
    table = right.groupby(result.votes.shares.round(1)).agg(rows="size", right="sum", accuracy="mean")
    return table.rename_axis("vote_share").reset_index()


@dataclass(frozen=True, eq=False, repr=False)
class CutoffCurve(Record):
    """The precision-recall and ROC curves of the class of interest. Every array has an entry for each cut-off."""

    interest: str
    cutoffs: Floats  # every vote share that occurs, the largest first
    found: Floats
    false_alarms: Floats

    @property
    def precision(self) -> Floats:
        return self.found / (self.found + self.false_alarms)

    @property
    def recall(self) -> Floats:
        return self.found / self.found[-1]

    @property
    def false_alarm_rate(self) -> Floats:
        return self.false_alarms / self.false_alarms[-1]

    @property
    def f1(self) -> Floats:
        return 2 * self.found / (self.found + self.false_alarms + self.found[-1])

    @property
    def auc(self) -> float:
        return float(np.trapezoid(np.r_[0, self.recall], np.r_[0, self.false_alarm_rate]))

    @property
    def best_cutoff(self) -> float:
        """The whole percentage with the best F1."""
        percentages = np.arange(101) / 100
        reached = np.searchsorted(-self.cutoffs, -percentages, side="right")
        f1 = np.r_[0, self.f1][reached]
        return float(percentages[f1 == f1.max()][-1])

    def to_frame(self) -> pd.DataFrame:
        """A row for each cut-off."""
        names = "precision", "recall", "f1", "false_alarm_rate"
        return pd.DataFrame({"cutoff": self.cutoffs, **{name: getattr(self, name) for name in names}})

    def _summary(self) -> str:
        return f"{self.interest!r}, auc={self.auc:.4f}, best_cutoff={self.best_cutoff:.2f}"


def cutoff_curve(result: Evaluation) -> CutoffCurve:
    """What each cut-off on the vote share of the class of interest would find, and how many false alarms it raises.

    Parameters
    ----------
    result : Evaluation
        From `cross_predict`, if you will choose a cut-off from it.

    Returns
    -------
    CutoffCurve
        With `cutoffs`, `precision`, `recall` and `false_alarm_rate`, each of shape (cutoffs,).
    """
    if not isinstance(result.task, Classification):
        raise KnnError("A cut-off is for classes: an amount has no vote.")
    code = result.task.interest
    name, is_of_interest = result.data.classes[code], result.truth == code
    if is_of_interest.all() or not is_of_interest.any():
        raise KnnError(f"The scored rows must hold both {quoted(name)} and another class. Choose a commoner class.")
    _, false_alarms, _, found, cutoffs = confusion_matrix_at_thresholds(
        is_of_interest, result.votes.class_shares[:, code]
    )
    return CutoffCurve(name, cutoffs, found, false_alarms)
