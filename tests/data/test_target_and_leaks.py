"""A guess at the target is never sure and wrong; a column that the target was made from is left out."""

import warnings

import numpy as np
import pandas as pd
import pytest

from knn_core.loading import UnsureTargetWarning, build_dataset, load_dataset

N = 240
RNG = np.random.default_rng(0)
U, V, W = RNG.normal(size=(3, N)).round(4)
YES_NO, COLOUR, SEX = (RNG.choice(each, N) for each in (["yes", "no"], ["red", "blue", "grey"], ["M", "F"]))
FLAG, AGE, MARK = RNG.integers(0, 2, N), RNG.integers(18, 65, N), RNG.integers(1, 6, N)
MONEY = np.exp(W + 9).round(2)


def load(header=True, **columns):
    return load_dataset(pd.DataFrame(columns).to_csv(index=False, header=header).encode())


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"label": FLAG, "u": U, "colour": COLOUR}, "label"),
        ({"u": U, "Survived": FLAG, "colour": COLOUR}, "Survived"),
        ({"u": U, "mark": MARK, "bought": YES_NO}, "bought"),
        ({"age": AGE, "sex": SEX, "colour": COLOUR, "charges": MONEY}, "charges"),
        ({"x": U, "y": V}, "y"),
    ],
)
def test_a_marked_target_is_sure(columns, target):
    with warnings.catch_warnings(action="error"):
        data = load(**columns)
    assert (data.target, data.target_is_sure) == (target, True)


@pytest.mark.parametrize(
    ("columns", "likely"),
    [
        ({"loan_status": YES_NO, "age": AGE, "education": COLOUR}, "loan_status"),
        ({"u": U, "price": MONEY, "colour": COLOUR}, "price"),
        ({"height": U, "weight": V, "sex": SEX}, "weight"),
        ({"survived": FLAG, "u": U, "class": COLOUR}, "survived"),
        ({"u": U, "class": COLOUR, "happy": YES_NO}, "happy"),
        ({"u": U, "v": V, "w": W}, "w"),
        ({"x": U, "y": V, "z": W}, "z"),
    ],
)
def test_any_other_is_asked_for(columns, likely):
    with pytest.warns(UnsureTargetWarning, match=likely):
        data = load(**columns)
    assert not data.target_is_sure and likely in data.target_options
    assert build_dataset(data.table, data.choices.with_target(likely)).target_is_sure


def test_the_question_names_a_label_column_that_has_one_class():
    data = load(u=U, befund=["ok"] * N, v=V, colour=COLOUR)
    assert not data.target_is_sure and "“befund”" in data.target_reason


def test_leaving_a_column_out_does_not_make_another_the_target():
    data = load(town=COLOUR, u=U, bought=YES_NO)
    assert build_dataset(data.table, data.choices.with_use("town", False)).guess.name == data.target == "bought"


def test_amounts_that_lead_a_headerless_file_are_a_feature():
    assert len(load(False, miles=RNG.permutation(90_000)[:N], u=U, kind=COLOUR).features) == 2


@pytest.mark.parametrize(
    ("columns", "leaks"),
    [
        ({"today": W, "label": np.where(W > 0, "up", "down")}, {"today"}),
        ({"size": W, "label": np.where(W > 1.3, "tall", "other")}, {"size"}),
        ({"age": AGE, "label": np.digitize(AGE, [30, 50])}, {"age"}),
        ({"mark": MARK, "label": MARK > 3}, {"mark"}),
        ({"code": np.where(YES_NO == "yes", 4, 2), "label": YES_NO}, {"code"}),
        ({"sex": SEX, "dose": COLOUR, "label": np.char.add(SEX, COLOUR)}, {"sex", "dose"}),
        ({"logged": W, "target": MONEY}, {"logged"}),
        ({"band": np.where(MONEY > 9000, "dear", "cheap"), "target": MONEY}, {"band"}),
        ({"adults": AGE, "children": MARK, "target": AGE + MARK + 0.0}, {"adults", "children"}),
        ({"why": np.where(FLAG, COLOUR, ""), "label": FLAG}, {"why"}),
        ({"refund": np.where(FLAG & (AGE > 19), MONEY, np.nan), "label": FLAG}, {"refund"}),
        ({"renewal": np.where(COLOUR == "red", np.nan, MONEY), "label": COLOUR}, {"renewal"}),
        ({"seldom": np.where(FLAG & (MARK > 3), MONEY, np.nan), "label": FLAG}, set()),
        ({"gappy": np.where(FLAG | (MARK > 3), MONEY, np.nan), "label": FLAG}, set()),
        ({"apart": W + 12 * FLAG, "label": FLAG}, set()),
        ({"apart": np.abs(W) * (2 * FLAG - 1) + np.sign(FLAG - 0.5), "label": FLAG}, set()),
        ({"strong": W, "label": W + 0.1 * U > 0}, set()),
        ({"strong": W, "target": W + 0.05 * U}, set()),
        ({"sex": SEX, "dose": COLOUR, "label": (SEX == "M") ^ (COLOUR == "red")}, set()),
    ],
)
def test_only_what_the_target_was_made_from_is_left_out(columns, leaks):
    data = load(u=U, v=V, **columns)
    assert set(data.columns) - {*data.features, data.target} == leaks
    if leaks:
        undo = next(finding.fix for finding in data.findings if finding.code == "leak_column")
        put_back = build_dataset(data.table, undo.choices)
        assert leaks < set(put_back.features)
        assert put_back.findings[0].code == "leak_in_use"


@pytest.mark.parametrize(("spending", "warned"), [(AGE > 20, True), (AGE > 40, False)])
def test_a_value_that_all_of_one_class_have_and_few_others_gets_a_warning(spending, warned):
    data = load(u=U, spent=MONEY * FLAG * spending, label=FLAG)
    messages = [finding.message for finding in data.findings if finding.code == "leak"]
    others = f"only {np.sum(FLAG & ~spending)} of the other {FLAG.sum()}"
    assert messages == [f"“spent” is 0 in every row of “0”, and in {others}."] * warned
    assert "spent" in data.features


@pytest.mark.parametrize(
    ("name", "values", "tested"),
    [
        ("is_test", (MARK == 1) * 1, MARK == 1),
        ("isTrain", MARK > 1, MARK == 1),
        ("test set", YES_NO, YES_NO == "yes"),
        ("test", FLAG, None),
        ("is_test", MARK, None),
    ],
)
def test_a_flag_of_the_test_rows_is_offered_and_is_no_feature(name, values, tested):
    data = load(u=U, label=COLOUR, **{name: values})
    offers = [build_dataset(data.table, each.fix.choices) for each in data.findings if each.code == "test_column"]
    assert (name in data.features) == (tested is None)
    assert [each.tested.tolist() for each in offers] == ([] if tested is None else [tested.tolist()])


def test_what_merely_indexes_the_rows_is_not_the_first_offer():
    firms = np.repeat([f"firm {each}" for each in range(40)], 6)
    assert load(firm=firms, wave=np.resize(range(6), N), colour=COLOUR, u=U, w=W).target == "w"
    assert load(firm=firms, wave=MARK, colour=COLOUR, u=U, w=W).target == "firm"
