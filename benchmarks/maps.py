"""How far the default map can be trusted on real files."""

import numpy as np

import knn_core as knn
from benchmarks.timing import REAL_FILES, heading, row
from knn_core.maps.decision_map import DecisionMap, agreement_off_sheet
from knn_core.maps.view import MOST_TEST_DRAWN, PATCH
from knn_ui.viewer.pictures import RESOLUTION

KS = 1, 5, 25


def patch_agreement(chart: DecisionMap, k: int) -> float:
    """The share of drawn test rows for which every pixel under the marker is the model's own answer."""
    model, rows = chart.model, chart.test_rows[:MOST_TEST_DRAWN]
    own, painted = model.predict(model.points_of(rows), k).predicted, chart.predicted_at(k)
    centres, agreeing = (np.arange(len(painted)) + 0.5) / len(painted), 0
    for (x, y), answer in zip(chart.view.frame.to_unit(chart.test_positions[: len(rows)]), own, strict=True):
        under = painted[np.hypot(centres - x, centres[:, None] - y) <= PATCH]
        agreeing += (np.abs(under - answer) <= chart.painter.cells.tolerance).all()
    return agreeing / len(rows)


def main() -> None:
    columns = [f"k = {k}" for k in KS]
    heading("Agreement of the default view", "Data", "View", *columns, "Kept off the sheet, k = 5")
    folders = REAL_FILES, REAL_FILES.with_name("more-data")
    for path in sorted(path for folder in folders for path in folder.glob("*") if path.suffix != ".json"):
        try:
            data = knn.load_dataset(path)
        except knn.KnnError:  # its encoding or its target needs a choice
            row(f"`{path.name}`", "does not open unasked")
            continue
        start = knn.starting_point(data)
        chart = knn.decision_map(data, start.spec, start.plan, k_max=KS[-1], resolution=RESOLUTION)
        shares = [f"{patch_agreement(chart, min(k, chart.ks[-1])):.1%}" for k in KS]
        off = agreement_off_sheet(chart, knn.split_rows(data, start.plan).test[-1000:])[4]
        row(f"`{path.name}`", chart.view.kind, *shares, f"{off:.1%}" if chart.view.kind == "unfolded" else "")
