"""Takes the manual's screenshots."""

from tools.browsing import LAPTOP, chromium, visit
from tools.serving import ROOT, serve

SHOTS = {"lesson": "", "boundary": "boundary?data=wine&k=9", "choose-k": "choose_k", "data": "data?data=breast_cancer"}

if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        page = browser.new_page(**LAPTOP)
        for name, address in SHOTS.items():
            visit(page, f"{server.url}/{address}")
            page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")
