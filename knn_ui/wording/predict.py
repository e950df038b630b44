"""Sentences about predictions for new rows."""

from knn_core import Predictions
from knn_core.evaluation.predict import FAR_FACTOR
from knn_core.evaluation.verdict import RANGE_SHARE
from knn_core.loading import NewRows
from knn_core.phrases import quoted
from knn_core.splits.findings import FEW_UNITS
from knn_core.tasks import Measure
from knn_core.tasks.classification import Votes
from knn_core.tasks.measures import amount_text
from knn_ui.wording import sentences
from knn_ui.wording.text import counted

FAR = "This row lies much farther from the data than its rows do from each other, so trust the answer less."


def answer(found: Predictions) -> str:
    """For a single row."""
    data, answers = found.model.data, found.answers
    if found.blank[0]:
        return "Every field is empty, so there is nothing to find neighbours by. Fill in at least one."
    if not isinstance(answers, Votes):
        amount, low, high = map(amount_text, [answers.predicted[0], *found.ranges[0]])
        return f"The predicted {data.target} is {amount}, and likely between {low} and {high}."
    vote = "balanced vote" if found.model.spec.balance else "vote"
    name = data.classes[answers.predicted[0]]
    said = f"The predicted {data.target} is {name}, with {answers.shares[0]:.1%} of the {vote}"
    return f"{said}, in a tie." if answers.tied[0] else f"{said}."


def about_the_model(found: Predictions) -> str:
    model, set_up = found.model, f"k = {found.k}, {sentences.short_model(found.model.spec)}"
    said = f"The model ({set_up}) holds all {model.data.n_rows:,} labelled rows, the test rows too."
    if not model.task.votes and model.data.n_rows < FEW_UNITS:
        return f"{said} So few rows make the range a rough guess."
    if not model.task.votes:
        return f"{said} By cross-validation, about {RANGE_SHARE:.0%} of actual values fall within their range."
    return said


def summary(name: str, rows: NewRows, found: Predictions, measure: Measure) -> str:
    answered, far = rows.n_rows - int(found.blank.sum()), int(found.far.sum())
    of_all = "" if answered == rows.n_rows else f"{answered:,} of "
    said = [f"Predicted {of_all}{counted(rows.n_rows, 'row')} of {name}."]
    said += [f"The vote was tied for {counted(found.n_tied, 'row')}."] * bool(found.n_tied)
    said += [f"{counted(far, 'row lies', 'rows lie')} far from the data."] * bool(far)
    score, labelled = (0.0, 0) if rows.y is None else found.score(rows.y, measure.name)
    if labelled:
        known = int(found.known.sum())
        with_truth = f"the {counted(labelled, 'row')} with a value for {quoted(found.model.data.target)}"
        said += [f"On {with_truth}, {measure.title} is {measure.format(score)}."]
        said += [f"That flatters the model, which already holds {known:,} of the file's rows."] * bool(known)
    return " ".join(said)


def about_the_table(found: Predictions) -> str:
    usual = "the distance within which 99% of the dataset's rows have a neighbour"
    far = f"Far from the data means over {FAR_FACTOR} times {usual}."
    return f"{far} A vote share is not a probability." if found.model.task.votes else far
