import pytest
from axe_playwright_python.sync_playwright import Axe

from tools.browsing import visit

PAGES = ["", "data?data=breast_cancer", "boundary", "choose_k", "compare", "noise", "verdict?reveal=1", "predict"]
# Streamlit draws the sidebar's own element, and gives it an attribute that its role does not allow.
NOT_OURS = {("aria-allowed-attr", ".stSidebar")}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_of_ours(new_page, url, scheme):
    page, found = new_page(color_scheme=scheme), set()
    for address in PAGES:
        visit(page, f"{url}/{address}")
        results = Axe().run(page, options={"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}).response
        found |= {(each["id"], str(node["target"][0])) for each in results["violations"] for node in each["nodes"]}
    assert found - NOT_OURS == set()


@pytest.mark.parametrize("address", ["?", "boundary?", "choose_k?", "noise?"])
@pytest.mark.parametrize("projector", [0, 1])
def test_the_chart_and_its_control_fit_a_projector(page, url, address, projector):
    visit(page, f"{url}/{address}projector={projector}")
    for part in ("canvas.map, .js-plotly-plot", ".viewer input, [data-testid=stNumberInput]"):
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= 720
