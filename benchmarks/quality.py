"""How much the recommended set-up gains on real files, and whether the starting point finds a rare class."""

import warnings

import numpy as np

import knn_core as knn
from benchmarks.timing import REAL_FILES, heading, row
from knn_core.evaluation.classes import by_class
from knn_ui.wording.sentences import short_model

SEEDS = (0, 1, 2)


def real_files(*folders: str) -> list[knn.Dataset]:
    paths = [path for folder in folders for path in sorted(REAL_FILES.with_name(folder).glob("*"))]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some ask to have their target confirmed
        return [knn.load_dataset(path) for path in paths if path.suffix != ".json"]


def scores(data: knn.Dataset, plan: knn.SplitPlan) -> tuple[list[float], str]:
    best = knn.recommend(data, plan=plan, measure="accuracy")
    plain = knn.evaluate(data, plan=plan, k=knn.sweep_k(data, plan=plan).best_k).accuracy
    linear = knn.score_rival(data, plan=plan, on_test=True).best_score
    return [plain, linear, knn.evaluate(data, best.spec, plan, best.k).accuracy], short_model(best.spec)


def main() -> None:
    heading("Test accuracy, mean of three seeds", "File", "Plain tuned k-NN", "Logistic", "Recommended", "At seed 0")
    table = []
    for data in (each for each in real_files("data") if each.n_rows < 10_000):
        found = [scores(data, knn.SplitPlan(seed=seed)) for seed in SEEDS]
        table.append([each for each, _ in found])
        row(data.name, *(f"{value:.4f}" for value in np.mean(table[-1], axis=0)), found[0][1])
    row("Mean", *(f"{value:.4f}" for value in np.mean(table, axis=(0, 1))), "")
    row("Mean at seed 0", *(f"{value:.4f}" for value in np.mean(table, axis=0)[0]), "")

    heading("Lowest test recall of a class, from the starting point", "File", "k", *(f"Seed {seed}" for seed in SEEDS))
    for data in real_files("data", "more-data"):
        if (start := knn.starting_point(data)).rare and len(data.classes) == 2:
            tested = (knn.evaluate(data, start.spec, knn.SplitPlan(seed=seed), start.k) for seed in SEEDS)
            row(data.name, start.k, *(f"{by_class(each).recall.min():.2f}" for each in tested))
