"""What neighbours' targets become, and how that is scored."""

from knn_core.data.rows import Rows
from knn_core.spec import ModelSpec
from knn_core.tasks.classification import Classification
from knn_core.tasks.measures import MEASURES, Measure, MeasureName
from knn_core.tasks.regression import Regression
from knn_core.tasks.task import Answers, Rival, Task

__all__ = ["MEASURES", "Answers", "Classification", "Measure", "MeasureName", "Regression", "Rival", "Task", "task_of"]


def task_of(data: Rows, spec: ModelSpec = ModelSpec()) -> Task:
    """The task that these rows pose, under that model's rules for the vote."""
    return Classification.of(data, spec) if data.classes else Regression(spec, float(data.y.mean()))
