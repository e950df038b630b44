"""The current experiment as a pandas and scikit-learn script that needs none of this package."""

import ast
from dataclasses import replace
from typing import NamedTuple

from knn_core.data import Dataset
from knn_core.errors import KnnError
from knn_core.export.script_loading import loading_code
from knn_core.export.script_model import model_code, scoring_code, split_code
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan, split_rows

INTRODUCTION = """k-nearest neighbours as set up in k-NN Lab, on all rows, with pandas and scikit-learn.

The figures equal the app's unless two training rows are equally far from a query. The app then takes
the earlier row of its shuffle, while scikit-learn's choice depends on its search and on rounding.
Such ties are common with whole numbers, categories and repeated rows."""

STANDARD_IMPORTS = {"io": "import io", "re": "import re", "Path": "from pathlib import Path"}
LIBRARY_IMPORTS = {"np": "import numpy as np", "pd": "import pandas as pd"}
SCIKIT_LEARN = {
    "sklearn": "datasets",
    "sklearn.base": "BaseEstimator TransformerMixin clone",
    "sklearn.compose": "make_column_transformer",
    "sklearn.decomposition": "PCA",
    "sklearn.feature_selection": "SelectKBest f_classif",
    "sklearn.impute": "SimpleImputer",
    "sklearn.model_selection": "KFold LeaveOneGroupOut LeaveOneOut StratifiedKFold "
    "cross_val_predict cross_val_score train_test_split",
    "sklearn.neighbors": "KNeighborsClassifier",
    "sklearn.pipeline": "make_pipeline",
    "sklearn.preprocessing": "MinMaxScaler OneHotEncoder RobustScaler StandardScaler",
}


class Section(NamedTuple):
    title: str
    code: str


def script(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> str:
    """Source that prints the CV accuracy and the test accuracy at k."""
    imports, *steps = sections(data, spec, plan, k)
    parts = [
        f'"""{INTRODUCTION}\n"""',
        imports.code,
        *(f"# --- {title} ---\n{code}" for title, code in steps),
    ]
    return "\n\n".join(parts) + "\n"


def sections(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> list[Section]:
    if k < 1:
        raise KnnError(f"k must be 1 or more, not {k}.")
    split = split_rows(data, replace(plan, max_train=None, max_scored=None))
    steps = [
        Section("Read the data", loading_code(data)),
        Section("Split the rows", split_code(split)),
        Section("Build the model", model_code(split, spec, k)),
        Section("Score it", scoring_code(split, k)),
    ]
    return [Section("Imports", _imports("\n".join(step.code for step in steps))), *steps]


def _imports(code: str) -> str:
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    standard = [line for name, line in STANDARD_IMPORTS.items() if name in used]
    libraries = [line for name, line in LIBRARY_IMPORTS.items() if name in used]
    for module, offered in SCIKIT_LEARN.items():
        if names := [name for name in offered.split() if name in used]:
            libraries.append(f"from {module} import {', '.join(names)}")
    return "\n\n".join("\n".join(block) for block in (standard, libraries) if block)
