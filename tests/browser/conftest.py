import os

import pytest

from tools.browsing import CHROMIUM, LAPTOP, chromium
from tools.serving import serve


@pytest.fixture(scope="session")
def require():
    def require_tool(path, name):
        if not path:
            (pytest.fail if os.environ.get("KNN_LAB_REQUIRE_TOOLS") else pytest.skip)(f"{name} is not on PATH")

    return require_tool


@pytest.fixture(scope="package")
def browser(require):
    require(CHROMIUM, "Chromium")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def url(browser):
    with serve() as server:
        yield server.url
        assert "Traceback" not in server.log.read_text("utf-8")


@pytest.fixture
def new_page(browser):
    """Each page is another visitor. Script errors, and requests that leave loopback, fail the test."""
    contexts, faults = [], []

    def watch_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "http://localhost:", "blob:", "data:", "file:")):
            faults.append(request.url)

    def make(**options):
        contexts.append(browser.new_context(**(LAPTOP | options)))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", watch_request)
        return page

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def bugs_file(mixed_frame, tmp_path):
    mixed_frame.rename(columns={"kind": "label"}).to_csv(tmp_path / "bugs.csv", index=False)
    return tmp_path / "bugs.csv"
