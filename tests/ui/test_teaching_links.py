"""Every link in docs/teaching.md opens on the thing that it names."""

import json
import re
import shutil
import struct
import zlib
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from knn_ui import internals
from tests.ui.driving import SHARED_DATA, open_page, text

PAGE = (Path(__file__).parents[2] / "docs/teaching.md").read_text("utf-8")
LINKS = {name: rest for name, *rest in re.findall(r"\[([^\]]+)\]\(http://localhost:8501/(\w+)\?([^)]+)\)", PAGE)}

# Patterns for the page's words, its charts' lines, and what its maps are given.
SHOWN = {
    "One query and its neighbours": ["Line 8 is a", "of 3 neighbours", '"links": {'],
    "k = 1 beside k = 100": ['{"k": 1,', '"k": 100', r"(?s)Bayes\) boundary.*Bayes\) boundary"],
    "Training and test error against 1/k": [
        '"1/k"',
        "Training rows",
        "Test rows",
        "Bayes limit",
        "Overfit",
        "Underfit",
    ],
    "Regression on one feature": ["true curve", "least-squares line", "1 feature", "The curve shows the amount"],
    "Regression with noise features": ["With 20 features, 19 of them junk, k-NN is behind linear regression"],
    "A year held out": ["134 of 252 test rows"],
    "Precision on a rare class": ["1,000 test rows, it finds 10 of 59", "its 75 predictions"],
    "Moving the cut-off": ["30% of the vote", r"\(recall \d", r"\(precision \d"],
    "A linear boundary beside k-NN's": ['"k-NN"', "logistic regression on 2 features", r"Bayes\) boundary"],
    "Bias and variance": ["variance falls from 0.09", "squared bias rises", "Noise adds 0.090"],
    "Cover and Hart's bound": [
        "k = 1 tends to 0.7752",
        "Bayes limit, 0.8413",
        "below 0.7330",
        "A look at every row",
        "a tree lets it skip",
        "Cover and Hart's bound",
    ],
    "L1 against L2": ['"Euclidean"', '"Manhattan"'],
    "The nearest images": ["Line 9 is a", r"(?s)(<img.*?){6}"],
    "k = 1 and k = n": ['{"k": 1,', '"k": 70', "70 training and"],
    "The curse of dimensionality": ["With 10 features", "spans 63% of each feature", "Pairs of rows"],
    "Scaling": ['"Scaled"', '"Unscaled"', "Across: proline"],
    "missing data": ["of the cells blank, cross-validated accuracy at k = 5 worsens"],
    "Balancing classes": ["balanced votes", "Balance the votes"],
    "Tuning k": ["Use k = 22", "About as good"],
    "irrelevant features": ["200 junk columns", "learned feature weights, it improves"],
    "Precision and recall": ["(?i)precision", "(?i)recall", '"heatmap"'],
    "A leak that matters": [r"With a leak, k-NN gets [67]\d\.\d% .* without it, [45]\d\.\d%"],
}


def test_there_is_a_link_for_each_of_twenty_topics():
    numbers = re.findall(r"(?m)^\| (\d+) \| \[[^\]]+\]\(http", PAGE)
    assert sorted(map(int, numbers)) == list(range(1, 21)) and LINKS.keys() == SHOWN.keys()


@pytest.mark.parametrize("name", SHOWN)
def test_a_link_opens_on_what_it_names(name, monkeypatch, tmp_path):
    page, query = LINKS[name][0], parse_qs(LINKS[name][1])
    if (data := query.get("data", [""])[0]).startswith("file:"):
        if not (file := next(SHARED_DATA.parent.glob(f"*/{data.removeprefix('file:')}"), None)):
            pytest.skip("The file is not part of the project.")
        shutil.copy(file, tmp_path)
        monkeypatch.setenv("KNN_LAB_DATA", str(tmp_path))
    pictures = {}
    monkeypatch.setattr(internals, "serve_bytes", lambda blob, _, key: pictures.update({key: blob}) or key)
    test = open_page(page, **query)
    assert not test.error and not [each.value for each in test.warning if "link" in each.value]
    parts = [text(test), *(each.value for each in test.sidebar.caption), *(each.label for each in test.toggle)]
    parts += [json.dumps(json.loads(chart.proto.spec), ensure_ascii=False) for chart in test.get("plotly_chart")]
    parts += [each.proto.body for each in test.get("html")]
    parts += [json.dumps(json.loads(each.proto.json)) for each in test.get("bidi_component")]
    for raw in map(zlib.decompress, pictures.values()):
        parts.append(raw[4 : 4 + struct.unpack("<I", raw[:4])[0]].decode())
    assert [pattern for pattern in SHOWN[name] if not re.search(pattern, " ".join(parts))] == []
