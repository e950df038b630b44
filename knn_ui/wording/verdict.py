"""The sentences of the verdict. They are plain text."""

import numpy as np
import pandas as pd

from knn_core import Comparison, Evaluation, Sweep
from knn_core.evaluation import classes
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.extrapolation import Extrapolation
from knn_core.phrases import counted, listed, quoted
from knn_core.splits.findings import FEW_UNITS
from knn_core.tasks import Measure
from knn_core.tasks.measures import amount_text
from knn_ui.wording.sentences import against_baselines, k_scored


def by_cv(sweep: Sweep, k: int, rivals: Baselines | None) -> str:
    """`rivals` is None for a model that holds only a sample, which cannot be judged against them."""
    value = sweep.score_at(sweep.capped(k))
    score = f"With {k_scored(sweep, k)}, {sweep.measure.title} is {sweep.measure.format(value)} by cross-validation."
    if rivals is None:
        return score
    lead = Comparison(sweep, rivals.guessing, sweep.capped(k), 1)
    doubt = " The lead over guessing could be luck." if 0 < lead.gain <= lead.margin else ""
    return f"{score} {against_baselines(value, rivals)}{doubt}"


def on_test(result: Evaluation, measure: Measure, rivals: Baselines | None = None) -> str:
    value = result.score(measure.name)
    score, rows = f"{measure.title} {measure.format(value)}", counted(result.total, "test row")
    if measure.is_share_of_rows:
        text = f"With k = {result.k}, the model gets {result.right:,} of {rows} right: {score}"
    else:
        text = f"With k = {result.k}, {measure.title} is {measure.format(value)} on {rows}"
    if result.split.plan.max_train:
        return f"{text}."
    low, high = result.interval_of(measure.name)
    is_known = np.isfinite([low, high]).all() and result.units > 1
    interval = f", with a 95% interval of {measure.format(low)} to {measure.format(high)}" if is_known else ""
    beside = against_baselines(value, rivals) if rivals else ""
    return " ".join(filter(None, [f"{text}{interval}.", _few_units(result), beside]))


def _few_units(result: Evaluation) -> str:
    if result.units >= FEW_UNITS or result.units == result.total:
        return ""
    units = counted(result.units, result.split.splitter.unit, result.split.splitter.units)
    return f"They count as only {units}, so the figure is rough."


def balanced_start(plain: Evaluation, balanced: Evaluation, rare: str) -> str:
    """What plain votes and accuracy would hide. Both are cross-validated."""
    table, code = classes.by_class(plain), plain.data.classes.index(rare)
    before, after = table.recall[code], classes.by_class(balanced).recall[code]
    return (
        f"Votes are balanced, because {quoted(rare)} is only {table.rows[code] / plain.total:.1%} of the rows. With "
        f"plain votes, accuracy would be {plain.score('accuracy'):.1%} while finding {before:.1%} of {quoted(rare)}; "
        f"balanced votes find {after:.1%}. Both are by cross-validation, with no cut-off."
    )


def found_by_class(result: Evaluation, rows: str) -> str:
    table = classes.by_class(result).dropna(subset="recall").sort_values("recall", kind="stable")
    if table.recall.min() == 1:
        return f"It gets {rows} all right."
    each = [f"{recall:.1%} of {quoted(name)}" for name, recall in zip(table["class"], table.recall, strict=True)]
    shares = listed(each) if len(each) <= 3 else f"from {each[0]} up to {each[-1]}"
    (true, predicted), count = classes.commonest_mistake(result)
    return (
        f"Among {rows}, it finds {shares}. "
        f"Its commonest mistake takes {quoted(true)} for {quoted(predicted)}: {counted(count, 'row')}."
    )


def misses(result: Evaluation, rows: str, residual_range: tuple[float, float], *, is_test: bool) -> str:
    below, above = (f"{amount_text(abs(end), 3)} {'below' if end < 0 else 'above'}" for end in residual_range)
    covered = f" That range holds {result.share_within(residual_range):.1%} of the test rows." if is_test else ""
    return (
        f"Among {rows}, a prediction misses by {amount_text(result.score('mae'))} on average. By cross-validation, "
        f"nine actual values in ten lie from {below} the prediction to {above} it.{covered}"
    )


def beyond_the_data(found: Extrapolation, linear: str) -> str:
    lowest, highest = map(amount_text, found.targets_seen)
    return (
        f"k-NN cannot extrapolate: a mean of training rows always lies between {lowest} and {highest}. "
        f"Where {quoted(found.feature)} is {amount_text(found.values[-1])}, far past any row, it predicts "
        f"{amount_text(found.knn[-1])}, and {linear} {amount_text(found.linear[-1])}."
    )


def at_cutoff(result: Evaluation, rows: str) -> str:
    row = classes.of_interest(result)
    name, cutoff = quoted(row["class"]), result.spec.cutoff
    rule = "With no cut-off, the most votes win." if cutoff is None else f"It needs {cutoff:.0%} of the vote."
    if not row.predicted:
        return f"None of {rows} is predicted as {name}. {rule}"
    recall = f" (recall {row.recall:.1%})" if row.rows else ""
    return (
        f"Among {rows}, it finds {row.found:,} of {row.rows:,} {name}{recall}. Of its "
        f"{counted(row.predicted, 'prediction')} of {name}, it gets {row.found:,} right "
        f"(precision {row.precision:.1%}). {rule}"
    )


def vote_shares(table: pd.DataFrame, rows: str) -> str:
    """Quotes the share that is furthest from how often it is right, weighed by its rows."""
    share, count, right, _ = table.iloc[(abs(table.vote_share - table.accuracy) * table.rows**0.5).argmax()]
    surest = f"{right:,.0f} of the {count:,.0f} answers with about {share:.0%} of the vote are right"
    return f"A vote share is not a probability. Among {rows}, {surest}."


def wrong_rows(result: Evaluation, rows: str) -> str:
    wrong = result.mistakes()
    if not len(wrong):
        return f"It gets {rows} all right."
    if not result.task.votes:
        actual, predicted = (amount_text(value) for value in wrong.iloc[0, 1:3])
        return (
            f"The largest miss among {rows} is line {wrong.line.iloc[0]}: it is {actual}, and {predicted} is predicted."
        )
    unanimous = int((wrong.vote_share == 1).sum())
    return f"It is wrong on {len(wrong):,} of {rows}. Where classes overlap, some mistakes are bound to happen. " + (
        f"On {counted(unanimous, 'row')} every vote went one way: look there first."
        if unanimous
        else "In none was the vote unanimous."
    )


def rows_of(result: Evaluation, *, is_test: bool) -> str:
    return f"the {counted(result.total, 'test row' if is_test else 'training row')}"
