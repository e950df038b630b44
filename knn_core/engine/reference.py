"""k-NN from scratch. The lesson shows this function, and the tests hold the fast engine to it."""

import numpy as np


def predict(train: np.ndarray, labels: np.ndarray, queries: np.ndarray, k: int) -> np.ndarray:
    predictions = []
    for query in queries:
        distances = np.sqrt(((train - query) ** 2).sum(axis=1))  # 1. measure
        order = np.argsort(distances, kind="stable")  # 2. sort
        neighbours = order[:k]  # 3. keep the k nearest
        votes = np.bincount(labels[neighbours])  # 4. vote
        predictions.append(votes.argmax())
    return np.array(predictions)
