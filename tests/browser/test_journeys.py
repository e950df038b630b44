import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests import oracles
from tools.browsing import choose, download, main_text, press, settle, upload, visit
from tools.serving import serve

CHARTS = ".js-plotly-plot .trace, [data-painted]"


def test_a_cold_deep_link_an_upload_and_every_chart(page, bugs_file):
    with serve() as cold:
        visit(page, f"{cold.url}/data")
        assert "178 rows" in main_text(page)
        upload(page, bugs_file)
        choose(page, "Target", "shade")
        assert "3 classes of “shade”" in main_text(page)
        for title in ("Boundary", "Choose k", "Noise", "Data"):
            press(page, title)
            assert page.locator(CHARTS).count(), title
            expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Yours: bugs.csv")


def test_pasted_text(page, url):
    visit(page, f"{url}/data")
    press(page, "Paste text")
    page.get_by_role("textbox", name="Rows copied").fill("size\tkind\n" + "1,5\tcat\n2,25\tdog\n3,5\tcat\n" * 4)
    press(page, "Use this text")
    assert "12 rows and 1 feature" in main_text(page)


def test_new_rows_are_predicted_and_downloaded(page, url, bugs_file, mixed, mixed_frame, tmp_path):
    fresh = mixed_frame.dropna().head(20).drop(columns="kind").assign(a=lambda frame: frame.a + 0.25)
    typed = fresh[fresh.columns[::-1]].rename(columns=str.upper).assign(remark="=1+1")
    typed.to_csv(tmp_path / "new.csv", index=False)
    visit(page, f"{url}/data")
    upload(page, bugs_file)
    press(page, "Predict")
    press(page, "File")
    upload(page, tmp_path / "new.csv")
    saved = pd.read_csv(download(page, page.get_by_role("button", name="Download the predictions")))
    X = fresh.assign(shade=fresh.shade.map(mixed.categories[-1].index)).to_numpy(float)
    assert saved.predicted.tolist() == [
        mixed.classes[code] for code in oracles.pipeline(mixed).fit(mixed.X, mixed.y).predict(X)
    ]
    shares = [f"share_{name}" for name in mixed.classes]
    assert list(saved) == [*typed, "line", "predicted", "vote_share", "tied", *shares, "far_from_data"]
    np.testing.assert_allclose(saved.A, typed.A)
    assert set(saved.remark) == {"'=1+1"}
    page.get_by_text("Explain one prediction").click()
    expect(page.get_by_text("Why this prediction")).to_be_visible()


def test_a_charts_table_and_the_report_download(page, new_page, url, tmp_path):
    visit(page, f"{url}/choose_k?reveal=1&k=22")
    table = pd.read_csv(
        io.BytesIO(download(page, page.get_by_role("button", name="This table as CSV").first).read_bytes())
    )
    assert table.set_index("k").loc[22, ["accuracy", "test_rows"]].round(4).tolist() == [0.976, 0.9815]
    press(page, "Predict")
    press(page, "Code and report")
    report = tmp_path / "report.html"
    report.write_bytes(download(page, page.get_by_role("button", name="Download the report")).read_bytes())
    reader = new_page(offline=True)
    reader.goto(report.as_uri())
    expect(reader.locator("[data-painted='22']")).to_be_visible()
    expect(reader.locator("#chart1 .trace").first).to_be_attached()
    assert "53 of 54 test rows right" in reader.inner_text("main")


def test_a_shared_link_gives_the_same_figures_on_a_cold_server(page, new_page, url):
    visit(page, f"{url}/choose_k")
    choose(page, "Dataset", "Penguins")
    choose(page, "Scaling", "Robust")
    press(page, "Data")
    choose(page, "Target", "island")
    press(page, "Choose k")
    page.get_by_text("Score and split", exact=True).click()
    page.get_by_role("spinbutton", name="Seed").fill("17")
    page.keyboard.press("Enter")
    settle(page)
    press(page, "Share")
    link, second = page.get_by_test_id("stPopoverBody").locator("code").inner_text(), new_page()
    assert "seed=17" in link
    with serve() as cold:
        visit(second, link.replace(url, cold.url))
        assert main_text(second) == main_text(page)


def test_odd_names_appear_as_typed_on_every_page(page, url, tmp_path):
    names = ["![x](x.png)", "<b>b</b>", "$a$", ":red[x]", "=1+1", "a :smile: -> *b*"]
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 6, 150)
    frame = pd.DataFrame(rng.normal(size=(150, 6)) + labels[:, None] / 2, columns=names)
    frame.assign(**{"<i>class": np.array(names)[labels]}).to_csv(tmp_path / "$odd$ [file].csv", index=False)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    visit(page, f"{url}/data")
    upload(page, tmp_path / "$odd$ [file].csv")
    assert "$odd$ [file].csv" in main_text(page) and "“<i>class”" in main_text(page)
    for steps in (
        [],
        ["Boundary"],
        ["Compare"],
        ["Features"],
        ["Verdict", "Errors", "Reveal the test rows"],
        ["Predict"],
    ):
        for label in steps:
            press(page, label)
        shown = " ".join([main_text(page), *page.locator(".legend, .ytick").all_text_contents()]).replace("\u2060", "")
        assert [name for name in names if name not in shown] == [], steps
        assert not page.get_by_test_id("stMain").locator("img, .katex, em").count()
    assert not [address for address in fetched if "x.png" in address]


def test_long_work_shows_progress_and_can_be_cancelled(page, url, tmp_path):
    X = np.random.default_rng(0).normal(size=(120_000, 8)).round(4)
    pd.DataFrame(X).add_prefix("f").assign(label=X[:, 0] > X[:, 1]).to_csv(tmp_path / "tall.csv", index=False)
    visit(page, f"{url}/data")
    upload(page, tmp_path / "tall.csv")
    press(page, "Compare")
    estimate = main_text(page)
    assert "A first estimate" in estimate
    page.get_by_role("button", name="Run on all rows").first.click()
    expect(page.get_by_test_id("stProgress")).to_contain_text("Working")
    press(page, "Back to the estimate")
    assert main_text(page) == estimate
    # Runs on all rows take turns, so this one ends only if the cancelled one, of some minutes, has stopped.
    press(page, "Leaks")
    press(page, "Run on all rows")
    assert "Exact run" in main_text(page) and "a leaky scaler scores" in main_text(page)
