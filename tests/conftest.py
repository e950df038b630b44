import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_ui.server import kernels


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    """Once, before any test starts a server of its own."""
    kernels.load()


@pytest.fixture(scope="session")
def wine():
    return knn.load_sample("wine")


@pytest.fixture(scope="session")
def mixed_frame():
    """Numbers on unlike scales, a category, gaps in both, and no equal distances."""
    rng = np.random.default_rng(3)
    kind = rng.integers(0, 3, 240)
    frame = pd.DataFrame(rng.normal(size=(240, 4)) + 0.9 * kind[:, None] * [1, -1, 0.5, 0], columns=list("abcd"))
    frame *= [1, 50, 0.01, 900]
    frame["shade"] = np.array(["dark", "pale", "mid"])[(kind + (rng.random(240) < 0.4)) % 3]
    for column in ("b", "shade"):
        frame.loc[rng.random(240) < 0.1, column] = np.nan
    return frame.assign(kind=np.array(["ant", "bee", "fly"])[kind])


@pytest.fixture(scope="session")
def mixed(mixed_frame):
    return knn.load_dataset(mixed_frame.to_csv(index=False).encode(), target="kind")
