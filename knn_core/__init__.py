"""Exact k-nearest neighbours, and the experiments of k-NN Lab. It needs no browser and loads no UI."""

from knn_core.data import SAMPLES, Dataset, load_dataset, load_sample, read_new_rows
from knn_core.engine.search import Neighbors, nearest
from knn_core.errors import KnnError
from knn_core.estimator import KNNClassifier
from knn_core.evaluation.baselines import baselines
from knn_core.evaluation.compare import Comparison, nested_score, setup_grid
from knn_core.evaluation.features import keep_curve, permutation_importance
from knn_core.evaluation.noise import NoiseCurve, noise_curve
from knn_core.evaluation.predict import Predictions, final_model, predict
from knn_core.evaluation.sweep import Sweep, split_luck, sweep_k
from knn_core.evaluation.verdict import Evaluation, evaluate
from knn_core.maps.decision_map import DecisionMap, decision_map
from knn_core.maps.explain import explain_row, explain_values
from knn_core.project import Attempt, DataFile, Project, open_project, save_project
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan, split_rows

__all__ = [
    "SAMPLES",
    "Attempt",
    "Comparison",
    "DataFile",
    "Dataset",
    "DecisionMap",
    "Evaluation",
    "KNNClassifier",
    "KnnError",
    "ModelSpec",
    "Neighbors",
    "NoiseCurve",
    "Predictions",
    "Project",
    "SplitPlan",
    "Sweep",
    "baselines",
    "decision_map",
    "evaluate",
    "explain_row",
    "explain_values",
    "final_model",
    "keep_curve",
    "load_dataset",
    "load_sample",
    "nearest",
    "nested_score",
    "noise_curve",
    "open_project",
    "permutation_importance",
    "predict",
    "read_new_rows",
    "save_project",
    "setup_grid",
    "split_luck",
    "split_rows",
    "sweep_k",
]
