import pytest
from axe_playwright_python.sync_playwright import Axe

from tools.browsing import visit

PAGES = ["", "data?data=breast_cancer", "boundary", "choose_k", "compare", "noise", "verdict?reveal=1", "predict"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_of_ours(new_page, url, scheme):
    page, found = new_page(color_scheme=scheme), set()
    for address in PAGES:
        visit(page, f"{url}/{address}")
        for each in Axe().run(page).response["violations"]:
            found |= {(each["id"], node["html"][:150]) for node in each["nodes"]}
    # The one fault left is in the markup of Streamlit's own uploader.
    assert {(rule, markup) for rule, markup in found if "stFileUploaderDropzone" not in markup} == set()


@pytest.mark.parametrize("address", ["?", "boundary?", "choose_k?", "noise?"])
@pytest.mark.parametrize("projector", [0, 1])
def test_the_chart_and_its_control_fit_a_projector(page, url, address, projector):
    visit(page, f"{url}/{address}projector={projector}")
    for part in ("canvas.map, .js-plotly-plot", ".viewer input, [data-testid=stNumberInput]"):
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= 720
