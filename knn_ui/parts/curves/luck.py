"""How much the best k and its score depend on the shuffle."""

import knn_core as knn
from knn_core.evaluation.luck import SplitLuck, luck_within_training_rows
from knn_ui.jobs.cache import compute
from knn_ui.session.lab import Lab


def split_luck(lab: Lab, *, on_test: bool = True) -> SplitLuck:
    seeds = 8 if lab.spec.learns or lab.plan.scheme == "loo" else 30
    experiment = knn.split_luck if on_test else luck_within_training_rows
    return compute(experiment, *lab.setup, lab.settings.k_max, seeds=seeds, measure=lab.measure.name)
