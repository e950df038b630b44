"""Drives the app in the Chromium on PATH."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
LAPTOP: dict[str, Any] = {"viewport": {"width": 1280, "height": 720}}
PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

_IS_QUIET = """() => {
  const app = document.querySelector('[data-testid=stApp]');
  const hosts = [...document.querySelectorAll('[data-testid=stBidiComponentIsolated]')];
  const charts = [...document.querySelectorAll('[data-testid=stPlotlyChart]')];
  const quiet = app?.dataset.testScriptState === 'notRunning' && document.querySelector('h1, [data-testid=stAlert]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
    && hosts.every((host) => host.shadowRoot?.querySelector('[data-painted]'))
    && charts.every((chart) => chart.querySelector('.main-svg'));
  if (!quiet) window.quietSince = performance.now();
  return performance.now() - window.quietSince > 300;
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)


def settle(page: Page) -> None:
    """Waits until the script has run and every chart and map is drawn."""
    page.evaluate("window.quietSince = performance.now()")
    page.wait_for_function(_IS_QUIET, polling=30, timeout=60_000)


def visit(page: Page, url: str) -> None:
    page.goto(url)
    settle(page)


def press(page: Page, label: str) -> None:
    """A button, a tab or a link, by its text."""
    page.locator("button, a").filter(has=page.get_by_text(label, exact=True)).filter(visible=True).first.click()
    settle(page)


def choose(page: Page, menu: str, option: str) -> None:
    page.get_by_role("combobox", name=menu).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def upload(page: Page, file: Path) -> None:
    with page.expect_response(lambda response: "upload_file" in response.url, timeout=120_000):
        page.locator("input[type=file]").last.set_input_files(file)
    settle(page)


def download(page: Page, button: Locator) -> Path:
    with page.expect_download(timeout=60_000) as started:
        button.click()
    return started.value.path()


def main_text(page: Page) -> str:
    return page.get_by_test_id("stMain").inner_text()
