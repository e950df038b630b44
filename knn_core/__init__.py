"""Exact k-nearest neighbours, and the experiments of k-NN Lab. It needs no browser and loads no UI."""

from knn_core.engine.search import Neighbors, nearest
from knn_core.errors import KnnError
from knn_core.estimator import KNNClassifier, KNNRegressor
from knn_core.evaluation.baselines import baselines, score_rival
from knn_core.evaluation.bias import bias_variance
from knn_core.evaluation.classes import cutoff_curve
from knn_core.evaluation.compare import Comparison
from knn_core.evaluation.dimensions import curse_of_dimensions
from knn_core.evaluation.features import keep_curve, permutation_importance
from knn_core.evaluation.growth import learning_curve
from knn_core.evaluation.luck import split_luck
from knn_core.evaluation.noise import NoiseCurve, noise_curve
from knn_core.evaluation.predict import Predictions, final_model, predict
from knn_core.evaluation.recommend import recommend
from knn_core.evaluation.setups import nested_score, setup_grid
from knn_core.evaluation.start import starting_point
from knn_core.evaluation.sweep import Sweep, sweep_k
from knn_core.evaluation.verdict import Evaluation, cross_predict, evaluate
from knn_core.loading import SAMPLES, Dataset, load_dataset, load_sample, read_new_rows
from knn_core.loading.simulation import simulate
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
    "KNNRegressor",
    "KnnError",
    "ModelSpec",
    "Neighbors",
    "NoiseCurve",
    "Predictions",
    "Project",
    "SplitPlan",
    "Sweep",
    "baselines",
    "bias_variance",
    "cross_predict",
    "curse_of_dimensions",
    "cutoff_curve",
    "decision_map",
    "evaluate",
    "explain_row",
    "explain_values",
    "final_model",
    "keep_curve",
    "learning_curve",
    "load_dataset",
    "load_sample",
    "nearest",
    "nested_score",
    "noise_curve",
    "open_project",
    "permutation_importance",
    "predict",
    "read_new_rows",
    "recommend",
    "save_project",
    "score_rival",
    "setup_grid",
    "simulate",
    "split_luck",
    "split_rows",
    "starting_point",
    "sweep_k",
]
