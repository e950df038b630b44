"""What a map and its inspector say, in plain text."""

from dataclasses import replace

import numpy as np

from knn_core.data.rows import Rows
from knn_core.maps.decision_map import DecisionMap
from knn_core.maps.explain import Explanation
from knn_core.maps.paint import Painter
from knn_core.model import Model
from knn_core.tasks import Classification
from knn_core.tasks.measures import amount_text
from knn_ui.wording.sentences import short_model
from knn_ui.wording.text import counted

_OF_CLASSES = "A stronger tint is a larger share of the vote; the map fades far from any training row."
_OF_AMOUNTS = "Colour is the predicted amount. The few amounts beyond the colour bar take the colour of its end."
_VIEW_NOTES = {
    "features": "All other features are held at their typical values.",
    "pca": "The map is a flat slice through the features, along which the training rows vary most.",
    "lda": "The map is a flat slice through the features, chosen to keep unlike training rows apart.",
    "unfolded": "The map is a sheet built through every drawn row: each patch shows the answer for the row at its "
    "centre. No test row's target is used.",
}


def title(painter: Painter) -> str:
    """Which model a picture shows."""
    model = painter.model
    features = counted(len(model.data.features), "feature")
    if not painter.has_k:
        return f"{model.task.rivals['linear']} on {features}"
    spec = model.spec if model.task.votes else replace(model.spec, balance=False, cutoff=None)
    which = "a different model, refitted on these axes" if painter.refit else f"the full model, {features}"
    return f"{which} ({short_model(spec)})"


def rule(model: Model) -> str:
    """How neighbours become the answer, where that is more than a plain count."""
    spec, task = model.spec, model.task
    if not isinstance(task, Classification):
        return "The mean, with nearer counting more, of" if spec.weights == "distance" else "The mean of"
    rules = ["Nearer ones count more." * (spec.weights == "distance"), "Rarer classes count more." * spec.balance]
    if spec.cutoff is not None:
        rules.append(f"{model.data.classes[task.interest]} wins from {spec.cutoff:.1%} of the vote.")
    return " ".join(filter(None, rules))


def trust(chart: DecisionMap, k: int, off_sheet: tuple[float, int] | None) -> str:
    """`off_sheet` is the share that agree, and the number of rows, among those that a sheet was not built through."""
    disagreeing, tolerance = chart.disagreeing_at(k), chart.painter.cells.tolerance
    rows = f"{(~disagreeing).sum():,} of the {counted(len(disagreeing), 'test row')} drawn"
    answer = f"is within {amount_text(tolerance, 2)} of" if tolerance else "is"
    text = f"For {rows}, the picture {answer} the {'full ' * chart.painter.refit}model's answer"
    if off_sheet is None:
        return f"{text}."
    share, rows = off_sheet[0], counted(off_sheet[1], "test row")
    return f"{text}: it is built through them. Kept off the sheet, {share:.1%} of {rows} agree."


def how_to_read(painter: Painter, drawn: int) -> list[str]:
    view, data = painter.view, painter.view.model.data
    x, y, rows = view.frame.x, view.frame.y, len(view.model.rows)
    if view.is_curve:
        notes = [f"The curve's height is the {data.target} that is predicted there."]
    else:
        notes = [_OF_CLASSES if data.classes else _OF_AMOUNTS]
        notes += [x.meaning] if x.meaning == y.meaning else [f"Across: {x.meaning}", f"Up: {y.meaning}"]
    if not view.is_whole and not painter.refit:
        notes += [_VIEW_NOTES[view.kind], "The true neighbours need not be the closest in the picture."]
    if drawn < rows:
        notes.append(f"The model holds {rows:,} training rows; only a sample of {drawn:,} is drawn.")
    return notes


def target_text(model: Model, row: int) -> str:
    data = model.data
    return data.classes[data.y[row]] if data.classes else f"{data.y[row]:,.10g}"


def about_row(model: Model, row: int, reveal: bool) -> str:
    """A test row's target is told only once it is revealed."""
    data = model.data
    own = f"{data.target} is {target_text(model, row)}"
    if row in model.rows:
        return f"Line {data.lines[row]} is a training row whose {own}; it is not its own neighbour."
    return f"Line {data.lines[row]} is a test row whose {own if reveal else f'{data.target} is hidden'}."


def about_spot(painter: Painter) -> str:
    kind, spot = "" if painter.refit else painter.view.kind, "This is for the spot that you clicked"
    if kind == "unfolded":
        return f"{spot}, which stands for the row that is drawn closest to it."
    if kind in ("pca", "lda") and any(painter.model.data.categories):
        return f"{spot}, which blends categories; the table shows the strongest."
    return f"{spot}."


def answer(why: Explanation) -> str:
    spec, neighbours = why.model.spec, counted(why.k, "neighbour")
    if not why.model.data.classes:
        amounts = why.model.data.y[why.rows]
        mean = "mean, with nearer counting more," if spec.weights == "distance" else "mean"
        spread = f", which run from {amount_text(amounts.min())} to {amount_text(amounts.max())}"
        return f"Predicted: {amount_text(why.predicted)}, the {mean} of {neighbours}{spread * bool(np.ptp(amounts))}."
    votes = why.votes
    count = why.tally().neighbours.get(votes.predicted[0], 0)
    text = f"Predicted: {why.predicted}, with {count} of {neighbours} and {votes.shares[0]:.1%} of the vote."
    if votes.tied[0]:
        winner = "the first class in order" if spec.ties == "first" else "the class of the nearest tied neighbour"
        text += f" The vote is tied, so it goes to {winner}."
    return f"{text} {rule(why.model)}".strip()


def about_maps(data: Rows) -> str:
    if len(data.features) == 1 and not data.classes:
        return "The curve shows the amount that k-NN would predict at each value of the feature."
    shown = "the colour of the class" if data.classes else "the amount"
    return f"Each spot shows {shown} that k-NN would predict there."
