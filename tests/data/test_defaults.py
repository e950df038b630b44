"""The target, the features and the check-up that a file gets when nothing is chosen."""

import numpy as np
import pandas as pd
import pytest

from knn_core.checkup.checks import dominant_feature
from knn_core.data import Choices, FixableError, read_table
from knn_core.errors import KnnError
from knn_core.loading import build_dataset, load_dataset

N = 120
CLASSES = np.resize(["a", "b"], N)


def noise(seed, n=N):
    return np.random.default_rng(seed).normal(size=n).round(4)


def whole(low, high, seed=0):
    return np.random.default_rng(seed).integers(low, high, N)


def csv(header=True, **columns):
    return pd.DataFrame(columns).to_csv(index=False, header=header).encode()


def load(**columns):
    return load_dataset(csv(**{"u": noise(1), "v": noise(2), **columns, "label": columns.get("label", CLASSES)}))


def finding(data, code):
    return next((finding for finding in data.findings if finding.code == code), None)


def fixed(data, code):
    return build_dataset(data.table, finding(data, code).fix.choices)


def test_a_clean_file_has_no_finding():
    assert load().findings == ()


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"Outcome": whole(0, 2), "town": CLASSES, "x": noise(1)}, "Outcome"),
        ({"x": noise(1), "town": CLASSES, "rooms": whole(1, 4)}, "town"),
        ({"x": noise(1), "sex": CLASSES, "ill": whole(0, 2)}, "ill"),
        ({"first": whole(0, 3), "x": noise(1), "last": whole(0, 3, 1)}, "last"),
        ({"first": whole(0, 3), "x": noise(1), "y": noise(2)}, "first"),
        ({"x": noise(1), "class_id": whole(0, 3), "z": noise(2)}, "class_id"),
    ],
)
def test_the_target_is_guessed(columns, target):
    assert load_dataset(csv(**columns)).target == target


def test_the_target_by_name_or_position():
    content = csv(a=CLASSES, x=noise(1), b=whole(0, 2))
    assert [load_dataset(content, target).target for target in (0, 2, "B")] == ["a", "b", "b"]
    for wrong in ("c", 3):
        with pytest.raises(KnnError, match="no column"):
            load_dataset(content, wrong)


@pytest.mark.parametrize(
    ("name", "values", "code"),
    [
        ("who", [f"person {i}" for i in range(N)], "id_column"),
        ("customerID", whole(0, 500), "id_column"),
        ("n", np.arange(N), "id_column"),
        ("n", np.random.default_rng(0).permutation(N), "id_column"),
        ("Sample code number", whole(0, 10**6), "id_column"),
        ("dose", [14.62] * N, "constant_column"),
        ("spare", [None] * N, "empty_column"),
        ("order date", whole(45000, 45300), "date_column"),
        ("said", [f"it was a fine day for {i % 20} of us" for i in range(N)], "free_text_column"),
    ],
)
def test_unfit_columns_are_left_out_and_can_be_put_back(name, values, code):
    data = load(**{name: values})
    assert data.features == ("u", "v")
    assert finding(data, code).columns == (name,)
    put_back = build_dataset(data.table, Choices().with_use(name, True))
    assert name in put_back.features
    assert fixed(put_back, code.replace("column", "in_use")).features == ("u", "v")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("day", np.arange(N) % 30 + 1),
        ("income", whole(0, 10**6)),
        ("humid", whole(0, 99)),
        ("number", whole(0, 9)),
    ],
)
def test_true_integer_features_stay(name, values):
    assert name in load(**{name: values}).features


def test_an_id_leading_a_headerless_file():
    data = load_dataset(csv(False, a=whole(10**6, 10**7), x=noise(1), label=CLASSES))
    assert data.features == ("column 2",)


@pytest.mark.parametrize("name", ["x", "timestamp"])
def test_the_only_feature_is_never_left_out(name):
    data = load_dataset(csv(**{name: 1700000000 + np.arange(10), "label": CLASSES[:10]}))
    assert data.X[4, 0] == 1700000004


def test_numbers_that_may_be_dates():
    assert fixed(load(seen=whole(45000, 45300)), "possible_dates").features == ("u", "v")


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["None", "Mild", "Severe"], ("Mild", "None", "Severe")),
        (["NA", "EU", "ASIA"], ("ASIA", "EU", "NA")),
        (["None", "1", "2"], ("1", "2", "None")),
        (["1.5", "0.5"], ("0.5", "1.5")),
        (["10", "2.0", "2", "-1"], ("-1", "2", "10")),
        (["10 mg", "20 mg"], ("10 mg", "20 mg")),
        (["![x](y)", "<b>", "$a$", ":red[x]", "=1+1"], ("![x](y)", "$a$", ":red[x]", "<b>", "=1+1")),
    ],
)
def test_classes(labels, classes):
    data = load(label=np.resize(labels, N))
    assert (data.classes, data.n_rows) == (classes, N)


def test_na_is_a_gap_where_number_columns_hold_it_too():
    data = load(w=["NA", *noise(3)[1:]], label=np.resize(["NA", "EU", "ASIA"], N))
    assert (data.classes, data.n_rows) == (("ASIA", "EU"), 80)
    assert fixed(data, "no_label").classes == ("ASIA", "EU", "NA")


def test_merged_letter_case_can_be_undone():
    data = load(label=np.resize(["AA", "Aa", "aa", "b"], N))
    assert len(data.classes) == 2
    assert fixed(data, "merged_spellings").classes == ("AA", "Aa", "aa", "b")


def test_a_recurring_word_among_few_numbers_is_a_category():
    assert load(doors=np.resize(["2", "3", "4", "5more"], N)).categories[-1] == ("2", "3", "4", "5more")


@pytest.mark.parametrize("prices", [noise(5) * 100 + 500, whole(100, 260) * 1000])
def test_prices_are_an_amount_and_can_be_cut(prices):
    table = read_table(csv(x=noise(1), price=prices))
    assert build_dataset(table).y.tolist() == prices.tolist()
    with pytest.raises(FixableError, match="price") as refusal:
        build_dataset(table, Choices(task="classification"))
    data = build_dataset(table, refusal.value.fix.choices)
    assert min(data.class_counts.values()) >= 35
    assert (
        prices[data.y == 0].max() < prices[data.y == 1].min() <= prices[data.y == 1].max() < prices[data.y == 2].min()
    )
    assert finding(data, "cut_target")


def test_a_feature_that_gives_the_target_away():
    data = load(bill=(CLASSES == "a") * 10 + noise(3), ward=np.resize(["east", "west", "east", "north"], N))
    assert finding(data, "leak").columns == ("bill", "ward")
    assert fixed(data, "leak").features == ("u", "v")


def test_a_merely_good_feature_or_a_sorted_file_is_no_leak():
    assert not finding(load(good=(CLASSES == "a") * 2 + noise(3)), "leak")
    assert not finding(load(flag=np.arange(N) == 0, label=np.sort(CLASSES)), "leak")


@pytest.mark.parametrize(("code", "kind"), [(-99999, "missing_code"), (999, "missing_code"), (0, "impossible_zeros")])
def test_missing_value_codes(code, kind):
    data = load(pulse=np.where(np.arange(N) < 4, code, whole(55, 100)))
    mended = fixed(data, kind)
    assert np.flatnonzero(np.isnan(mended.X[:, -1])).tolist() == [0, 1, 2, 3]
    assert not finding(mended, kind)


def test_ordinary_zeros_and_nines_raise_nothing():
    assert load(children=whole(0, 20), score=np.minimum(whole(50, 110), 99)).findings == ()


def test_identical_rows_are_kept_and_grouped():
    data = load_dataset(csv(id=np.arange(2 * N), x=np.tile(noise(1), 2), label=np.tile(CLASSES, 2)))
    assert data.groups.tolist() == 2 * list(range(N))
    assert finding(data, "identical_rows")
    assert not finding(data, "conflicting_labels")
    assert load().groups is None


def test_rows_that_collapse_to_a_few_are_split_plainly():
    data = load_dataset(csv(x=whole(0, 3), z=whole(0, 3, 1), label=CLASSES))
    assert data.groups is None
    assert finding(data, "few_distinct_rows")
    assert finding(data, "conflicting_labels")


def test_gaps_and_signed_zeros_match_in_a_small_file():
    rows = "".join(f"{x},1,a\n" for x in noise(1, 12))
    groups = load_dataset(f"x,z,label\n0.0,,a\n-0.0,?,b\n{rows}".encode(), use=["z"]).groups
    assert groups.tolist() == [0, *range(13)]


def test_tiny_and_unequal_classes():
    data = load(label=["rare"] * 2 + ["common"] * (N - 2))
    assert "“rare” (2 rows)" in finding(data, "tiny_classes").message
    assert "98.3%" in finding(data, "unequal_classes").reason


def test_a_wide_file_gets_few_findings_worst_first():
    data = load(**{f"g{i}": noise(i + 9) for i in range(100)}, **{f"c{i}": [1] * N for i in range(100)})
    assert [finding.code for finding in data.findings] == ["too_many_features", "constant_column"]
    assert len(data.findings[1].message) < 120


def test_a_dominant_feature():
    assert dominant_feature(load(income=noise(3) * 1000)).columns == ("income",)
    assert dominant_feature(load()) is None


def test_kinds_and_missing_values_can_be_declared():
    content = csv(zone=np.resize([10, 2, 7], N), job=np.resize(["unknown", "cook", "vet"], N), label=CLASSES)
    data = load_dataset(content, kinds={"zone": "category"}, missing={"job": "Unknown", "zone": [7]})
    assert data.categories == (("2", "10"), ("cook", "vet"))
    np.testing.assert_array_equal(data.X[:3], [[1, np.nan], [0, 0], [np.nan, 1]])
    with pytest.raises(KnnError, match="holds no numbers"):
        load_dataset(content, kinds={"job": "number"})


def test_category_order_does_not_follow_row_order():
    towns = np.resize(["Oslo", "bern", "Bern", "Rome"], N)
    assert load(town=towns).categories == load(town=towns[::-1]).categories


def test_the_digest_covers_every_cell_and_choice():
    rows = [f"{i % 977}.5,{i % 13},{i % 2}\n" for i in range(60_000)]
    table = read_table("".join(rows).encode())
    rows[31_234] = "0.25,1,0\n"
    digests = [
        build_dataset(table).digest,
        build_dataset(table, Choices().with_use("column 2", False)).digest,
        load_dataset("".join(rows).encode()).digest,
    ]
    assert len(set(digests)) == 3
    assert build_dataset(table).digest == digests[0]
