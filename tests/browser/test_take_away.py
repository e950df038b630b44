"""From an upload to the files that leave the app."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.compose import make_column_transformer
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from tools.browsing import PHONE, download, press, upload, visit


def test_amounts_are_predicted_and_reported(page, new_page, url, tmp_path):
    rng = np.random.default_rng(0)
    homes = pd.DataFrame({"area": rng.uniform(30, 200, 160), "age": rng.uniform(0, 80, 160)}).round(3)
    homes["town"] = rng.choice(["Oslo", "Bern", "Graz"], 160)
    homes["price"] = (3000 * homes["area"] - 900 * homes["age"] + rng.normal(0, 2e4, 160)).round()
    known, fresh = homes[:150], homes[150:].drop(columns="price")
    known.to_csv(tmp_path / "homes.csv", index=False)
    fresh.reindex([*range(150, 155), -1, *range(155, 160)]).to_csv(tmp_path / "new.csv", index=False)
    visit(page, f"{url}/data")
    upload(page, tmp_path / "homes.csv")
    press(page, "Predict")
    press(page, "File")
    upload(page, tmp_path / "new.csv")
    saved = pd.read_csv(download(page, page.get_by_role("button", name="Download the predictions")))
    prepare = make_column_transformer((OneHotEncoder(), ["town"]), remainder=StandardScaler())
    expected = make_pipeline(prepare, KNeighborsRegressor()).fit(known[list(fresh)], known["price"]).predict(fresh)
    np.testing.assert_allclose(saved["predicted"], np.insert(expected, 5, np.nan))
    assert saved["line"].tolist() == list(range(2, 13))
    assert saved.dropna().eval("low < predicted < high").all()

    press(page, "Code and report")
    report = tmp_path / "report.html"
    report.write_bytes(download(page, page.get_by_role("button", name="Download the report")).read_bytes())
    phone = new_page(offline=True, **PHONE)
    phone.goto(report.as_uri())
    expect(phone.locator("[data-painted]")).to_be_visible()
    expect(phone.locator(".js-plotly-plot")).to_have_count(4)
    edges = phone.eval_on_selector_all(".main-svg, canvas, p", "all => all.map(e => e.getBoundingClientRect().right)")
    assert max(edges) <= PHONE["viewport"]["width"]
