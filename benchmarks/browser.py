"""What a visitor feels, timed in Chromium."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.timing import as_csv, heading, row, seconds, synthetic
from tools.browsing import LAPTOP, chromium, download, press, settle, upload, visit
from tools.serving import serve

EMPTY_APP = """
import plotly.graph_objects as go, streamlit as st
def page():
    st.title("Empty")
    st.plotly_chart(go.Figure(go.Scatter(y=[st.session_state.k, 2, 3])))
st.sidebar.number_input("Neighbours, k", value=5, key="k")
st.navigation([st.Page(page, title=name, url_path=name) for name in ("One", "Two")], position="top").run()
"""

# From an action in the page to the last change that it causes, and the frame after that.
_TIME_UNTIL_STILL = """async (act) => {
  let last = performance.now();
  const start = last, app = document.querySelector('[data-testid=stApp]');
  const watch = new MutationObserver(() => requestAnimationFrame(() => { last = performance.now(); }));
  const main = document.querySelector('[data-testid=stMain]');
  watch.observe(main, { subtree: true, childList: true, characterData: true });
  watch.observe(app, { attributeFilter: ['data-test-script-state'] });
  window.onViewerChange = () => requestAnimationFrame(() => { last = performance.now(); });
  act();
  do await new Promise((done) => setTimeout(done, 20));
  while (performance.now() - last < 500 || app.dataset.testScriptState !== 'notRunning');
  watch.disconnect();
  return (last - start) / 1000;
}"""
# The map viewer lives in a shadow root, which a watcher of the page does not see into.
_WATCH_VIEWERS = """const attach = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
  const root = attach.call(this, options);
  new MutationObserver(() => window.onViewerChange?.()).observe(root, { subtree: true, childList: true });
  return root;
};"""
_K_STEPS = """async (slider) => {
  const times = [];
  for (let step = 0; step <= slider.max; step++) {
    await new Promise((done) => setTimeout(done, 30));
    const start = performance.now();
    slider.value = step;
    slider.dispatchEvent(new Event('input'));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push((performance.now() - start) / 1000);
  }
  return times;
}"""
_POINTER_MOVES = """async (map) => {
  const times = [], { x, y, width, height } = map.getBoundingClientRect();
  for (let along = 0.2; along < 0.9; along += 0.02) {
    await new Promise((done) => setTimeout(done, 30));
    const start = performance.now();
    map.dispatchEvent(new PointerEvent('pointermove', { clientX: x + along * width, clientY: y + height / 2 }));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push((performance.now() - start) / 1000);
  }
  return times;
}"""
_MAPS = {
    "wine": "data=wine",
    "moons": "data=moons",
    "digits": "data=digits",
    "diabetes, a map": "data=diabetes",
    "diabetes, a curve": "data=diabetes&view=features&x=bmi&y=bmi",
}
_LINK = """[...document.querySelectorAll('[data-testid=stTopNavLink], .st-key-menu a')]
  .find((a) => a.innerText.trim() === '{}').click()"""
_STEP = """{{
  const slider = document.querySelector('[data-testid=stBidiComponentIsolated]')?.shadowRoot?.querySelector('input');
  if (slider) slider.step{0}(), slider.oninput(), slider.onchange();
  else document.querySelector('[data-testid=stNumberInputStep{0}]').click(); }}"""
_CLICK = """{{
  const map = document.querySelector('[data-testid=stBidiComponentIsolated]').shadowRoot.querySelector('.map');
  const box = map.getBoundingClientRect();
  map.dispatchEvent(new MouseEvent('click', {{ clientX: box.x + {}, clientY: box.y + 120 }})); }}"""


def new_page(browser: Browser) -> Page:
    page = browser.new_page(**LAPTOP)
    page.add_init_script(_WATCH_VIEWERS)
    return page


def time_action(page: Page, code: str) -> float:
    return float(page.evaluate(f"({_TIME_UNTIL_STILL})(() => {code})"))


def switch_and_step(page: Page, title: str, away: str) -> tuple[float, float]:
    """Median times, once cached, to open the page and to change k on it."""
    switches = []
    for _ in range(6):
        time_action(page, _LINK.format(away))
        switches.append(time_action(page, _LINK.format(title)))
    steps = [time_action(page, _STEP.format(way)) for way in ("Up", "Down") * 4]
    return statistics.median(switches[1:]), statistics.median(steps[2:])


def cached_pages(browser: Browser, folder: Path) -> None:
    heading("Cached pages in the browser", "Page", "Open", "÷ empty page", "Change k", "÷ empty page")
    (folder / "empty.py").write_text(EMPTY_APP)
    page = new_page(browser)
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "empty.py",
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",
    ]
    with serve(command=command, cwd=folder) as server:
        visit(page, server.url)
        base = switch_and_step(page, "Two", "One")
        row("Empty Streamlit page, one chart", seconds(base[0]), "", seconds(base[1]), "")
    with serve() as server:
        visit(page, f"{server.url}/data")
        for title in ("Data", "Boundary", "Choose k", "Compare", "Noise", "Verdict", "Predict"):
            times = switch_and_step(page, title, "Noise" if title == "Choose k" else "Choose k")
            row(title, *(cell for t, b in zip(times, base, strict=True) for cell in (seconds(t), f"{t / b:.1f}")))
    page.close()


def live_map(browser: Browser) -> None:
    columns = "A step of k to its frame", "The pointer to its neighbours", "A click to its explanation"
    heading("The live map", "Data", *columns)
    page = new_page(browser)
    with serve() as server:
        for name, query in _MAPS.items():
            visit(page, f"{server.url}/boundary?{query}")
            moves = page.locator("canvas.map").evaluate(_POINTER_MOVES)
            clicks = [time_action(page, _CLICK.format(x)) for x in range(100, 400, 35)]
            steps = page.locator(".viewer input").evaluate(_K_STEPS)
            row(name, *(seconds(statistics.median(times)) for times in (steps, moves, clicks)))
    page.close()


def start_up(browser: Browser) -> float:
    page, start = new_page(browser), time.perf_counter()
    with serve() as server:
        page.goto(server.url)
        page.locator("[data-painted]").wait_for()
        elapsed = time.perf_counter() - start
    page.close()
    return elapsed


def predictions(browser: Browser, folder: Path) -> float:
    frame = synthetic(120_000, 20).to_frame()
    (folder / "known.csv").write_bytes(as_csv(frame[:20_000]))
    (folder / "new.csv").write_bytes(as_csv(frame.iloc[20_000:, :-1]))
    page = new_page(browser)
    with serve() as server:
        visit(page, f"{server.url}/data")
        upload(page, folder / "known.csv")
        press(page, "Predict")
        press(page, "File")
        settle(page)
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(folder / "new.csv")
        saved = download(page, page.get_by_role("button", name="Download the predictions"))
        elapsed = time.perf_counter() - start
        assert saved.read_bytes().count(b"\n") == 100_001
    return elapsed


def main() -> None:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        heading("From end to end", "Work", "Time")
        row("Command to first chart, median of 3", seconds(statistics.median(start_up(browser) for _ in range(3))))
        row("100,000 new rows against 20,000 × 20, upload to download", seconds(predictions(browser, Path(folder))))
        live_map(browser)
        cached_pages(browser, Path(folder))
