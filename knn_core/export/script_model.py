"""The parts of an exported script that split the rows, build the model and score it."""

import math

import numpy as np

from knn_core.arrays import Ints
from knn_core.data import Dataset
from knn_core.export.literals import call, literal
from knn_core.spec import GAP_CODE, ModelSpec
from knn_core.splits import REPEATS, Split

SCALERS = {"standard": "StandardScaler()", "minmax": "MinMaxScaler()", "robust": "RobustScaler()"}
WHOLE_GROUPS = """folds = [
    [np.flatnonzero(np.isin(group[in_train], group[train[side]])) for side in fold] for fold in dealt
]"""
BEST_FEATURES = '''class BestFeatures(TransformerMixin, BaseEstimator):
    """Keep the best features by ANOVA F. A category counts as its best 0/1 column."""

    def fit(self, X, y):
        features = np.array([name.split("\\n")[0] for name in X.columns])
        scores = pd.Series(f_classif(X, y)[0]).fillna(0).groupby(features).max()
        self.kept_ = np.isin(features, scores.nlargest({keep}).index)
        return self

    def transform(self, X):
        return X.loc[:, self.kept_]

'''


def split_code(split: Split) -> str:
    data, plan = split.data, split.plan
    grouped = data.groups is not None and plan.group_identical
    firsts = np.unique(split.firsts)
    counts = np.bincount(data.y[firsts])
    has_loners = plan.stratify and (counts == 1).any() and counts[counts > 1].sum() >= 2
    if not grouped and not has_loners and len(split.test):
        holding = _hold_out(split, counts, "y", "X", "y")
        folds = "" if plan.scheme == "loo" else f"\nfolds = {_folds(split, 'y_train')}"
        return f"X_train, X_test, y_train, y_test = {holding}{folds}"
    lines = ["group = np.arange(len(X))"]
    if grouped:
        lines = [
            "# Identical rows form a group, which stays on one side of the split and of every fold.",
            "group = X.groupby(list(X), dropna=False).ngroup().to_numpy()",
        ]
    lines.append("firsts = np.sort(np.unique(group, return_index=True)[1])  # a row for each group")
    if not len(split.test):
        lines.append(f"train = np.random.default_rng({plan.seed}).permutation(firsts)")
    elif has_loners:
        lines += [
            "alone = ~pd.Series(y[firsts]).duplicated(keep=False).to_numpy()  # a class of one must train",
            f"train, _ = {_hold_out(split, counts[counts > 1], 'y[firsts[~alone]]', 'firsts[~alone]')}",
            "train = np.concatenate([train, firsts[alone]])",
        ]
    else:
        lines.append(f"train, _ = {_hold_out(split, counts, 'y[firsts]', 'firsts')}")
    lines.append("in_train = np.isin(group, group[train])")
    lines.append("X_train, X_test, y_train, y_test = X[in_train], X[~in_train], y[in_train], y[~in_train]")
    if plan.scheme != "loo":
        lines += [f"dealt = {_folds(split, 'y[train]')}", WHOLE_GROUPS]
    return "\n".join(lines)


def _hold_out(split: Split, counts: Ints, labels: str, *arrays: str) -> str:
    sizes, n_test = counts[counts > 0], len(np.unique(split.firsts[split.test]))
    stratify = split.plan.stratify and sizes.min() > 1 and len(sizes) <= min(n_test, sizes.sum() - n_test)
    as_planned = n_test == math.ceil(split.plan.test_share * sizes.sum())
    return call(
        "train_test_split",
        *arrays,
        test_size=str(split.plan.test_share if as_planned else n_test),
        random_state=str(split.plan.seed),
        stratify=labels if stratify else None,
    )


def _folds(split: Split, labels: str) -> str:
    plan, classes = split.plan, split.data.y[split.train_units]
    count = min(plan.folds, len(classes))
    dealer = "StratifiedKFold" if plan.stratify and np.bincount(classes).max() >= count else "KFold"
    first = f"list({dealer}({count}).split({labels}, {labels}))"
    if plan.scheme != "repeated":
        return first
    return (
        f"{first} + [\n    fold\n    for seed in range({plan.seed + 1}, {plan.seed + REPEATS})\n"
        f"    for fold in {dealer}({count}, shuffle=True, random_state=seed).split({labels}, {labels})\n]"
    )


def model_code(split: Split, spec: ModelSpec, k: int) -> str:
    data = split.data
    selects_categories = spec.reduce == "select" and any(data.categories)
    lines = [BEST_FEATURES.format(keep=spec.keep)] if selects_categories else []
    steps = _number_steps(data, spec)
    if any(data.categories):
        lines.append(f"prepare = {_by_kind(data, steps, selects_categories)}")
        steps = ['prepare.set_output(transform="pandas")' if selects_categories else "prepare"]
    width = sum(len(labels or "x") for labels in data.categories)
    if spec.reduce == "pca":
        steps.append(f"PCA({min(spec.keep, width, *(len(fold.fit) for fold in split.folds))}, random_state=0)")
    elif spec.reduce == "select":
        steps.append("BestFeatures()" if selects_categories else f"SelectKBest(k={min(spec.keep, width)})")
    by_rank = spec.ties == "nearest" and spec.weights == "uniform"
    if by_rank:
        lines += [
            "\ndef nearest_breaks_ties(distances):",
            '    """One vote each, and a little more for a nearer neighbour: never a whole vote more."""',
            "    return np.ones_like(distances) + 0.5 ** np.arange(2, distances.shape[1] + 2)\n\n",
        ]
    classifier = call(
        "KNeighborsClassifier",
        n_neighbors=str(min(k, len(split.train))),
        metric=literal(spec.metric),
        p=literal(spec.p) if spec.metric == "minkowski" else None,
        weights="nearest_breaks_ties" if by_rank else literal(spec.weights),
    )
    lines.append("# In a pipeline, every step is fitted on the training rows alone, and again in each fold.")
    return "\n".join([*lines, f"model = {call('make_pipeline', *steps, classifier)}"]).lstrip()


def _number_steps(data: Dataset, spec: ModelSpec) -> list[str]:
    steps = []
    if any(data.schema[name].n_gaps for name in data.features if data.schema[name].labels is None):
        filling = f'"constant", fill_value={GAP_CODE}' if spec.gaps == "code" else '"median"'
        steps.append(f"SimpleImputer(strategy={filling}, keep_empty_features=True)")
    return steps + ([SCALERS[spec.scaling]] if spec.scaling != "none" else [])


def _by_kind(data: Dataset, number_steps: list[str], keeps_names: bool) -> str:
    encoder = call(
        "OneHotEncoder",
        handle_unknown='"ignore"',
        sparse_output="False",
        feature_name_combiner='"{}\\n{}".format' if keeps_names else None,
    )
    numbers = call("make_pipeline", *number_steps) if len(number_steps) > 1 else "".join(number_steps)
    return call(
        "make_column_transformer",
        f"({encoder}, categories)",
        remainder=numbers or '"passthrough"',
        verbose_feature_names_out="False" if keeps_names else None,
    )


def scoring_code(split: Split, k: int) -> str:
    lines, model = [], "model"
    if min(k, len(split.train)) > (most := min(len(fold.fit) for fold in split.folds)):
        capping = f"clone(model).set_params(kneighborsclassifier__n_neighbors={most})"
        lines, model = [f"capped = {capping}  # the smallest fold has no more rows"], "capped"
    if split.plan.scheme == "loo":
        grouped = split.data.groups is not None and split.plan.group_identical
        leaving = "cv=LeaveOneGroupOut(), groups=group[in_train]" if grouped else "cv=LeaveOneOut()"
        lines.append(f"scores = cross_val_predict({model}, X_train, y_train, {leaving}) == y_train")
    else:
        lines.append(f"scores = cross_val_score({model}, X_train, y_train, cv=folds)")
    lines += ['print(f"CV accuracy: {scores.mean():.4f}")', "", "model.fit(X_train, y_train)"]
    if len(split.test):
        lines.append('print(f"Test accuracy: {model.score(X_test, y_test):.4f}")')
    return "\n".join(lines)
