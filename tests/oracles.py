"""scikit-learn's version of the app's model."""

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, RobustScaler, StandardScaler

import knn_core as knn

SCALERS = {"standard": StandardScaler, "minmax": MinMaxScaler, "robust": RobustScaler, "none": lambda: "passthrough"}


def preprocessing(data, scaling="standard"):
    is_number = np.array([names is None for names in data.categories])
    numbers = make_pipeline(SimpleImputer(strategy="median"), SCALERS[scaling]())
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer((numbers, is_number), (categories, ~is_number))


def classifier(spec, k):
    p = spec.p if spec.metric == "minkowski" else 2
    return KNeighborsClassifier(k, metric=spec.metric, p=p, weights=spec.weights)


def pipeline(data, spec=knn.ModelSpec(), k=5, *middle):
    return make_pipeline(preprocessing(data, spec.scaling), *middle, classifier(spec, k))


def split(data, seed=0):
    """X_train, X_test, y_train, y_test"""
    return train_test_split(data.X, data.y, test_size=0.3, random_state=seed, stratify=data.y)
