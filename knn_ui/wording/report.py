"""The sentences that only the report needs, since its reader has not seen the pages."""

from knn_core import Dataset, ModelSpec
from knn_core.phrases import counted, named, quoted
from knn_core.splits import REPEATS, Split
from knn_core.tasks import Measure
from knn_ui.wording.sentences import short_model


def question(data: Dataset) -> str:
    kind = f"It has {len(data.classes)} classes."
    if not data.classes:
        kind = f"It is an amount, from {data.y.min():,.7g} to {data.y.max():,.7g}."
    features = counted(len(data.features), "feature")
    rows = f"{data.n_rows:,} rows" + (f" on the sheet {quoted(sheet)}" if (sheet := data.table.reading.sheet) else "")
    return f"How well do the nearest of {rows} predict {quoted(data.target)}, from {features}? {kind}"


def features(data: Dataset) -> str:
    left_out = [name for name in data.columns if name != data.target and name not in data.features]
    return f"Features: {named(data.features, 60)}." + (f" Left out: {named(left_out, 20)}." if left_out else "")


def split(split: Split) -> str:
    folds = counted(len(split.folds), "fold")
    how = {
        "kfold": f"cuts the training rows into {folds}",
        "repeated": f"cuts the training rows into {len(split.folds) // REPEATS} folds, {REPEATS} times over",
        "loo": f"leaves out one {split.splitter.unit} at a time",
    }[split.plan.scheme]
    sizes = f"Of {split.data.n_rows:,} rows, {len(split.train):,} train and {len(split.test):,} test."
    return f"{sizes} {split.reason} Cross-validation {how}."


def footnotes(spec: ModelSpec, measure: Measure, test_rows: int, looks: int, *, is_test: bool) -> str:
    """`looks` counts the set-ups for which the test rows were on show, now or earlier."""
    said = f"{measure.label} is {measure.meaning}. The model: {short_model(spec)}."
    looked = f"looked at for {counted(looks, 'set-up')}"
    if is_test:
        return f"{said} The test rows were {looked}{', so the test score may flatter the chosen one' * (looks > 1)}."
    unused = f"{said} No score here comes from the {counted(test_rows, 'test row')}"
    return f"{unused}, but they were {looked}." if looks else f"{unused}, which stayed hidden."
