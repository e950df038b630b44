import pytest
from playwright.sync_api import expect

import knn_core as knn
from knn_ui.charts.palette import class_styles
from tools.browsing import PHONE, download, main_text, press, settle, visit

PIXELS = "(canvas) => canvas.toDataURL()"


def click_map(page, across, down):
    box = page.locator("canvas.map").first.bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_dragging_k_repaints_without_the_server_and_reports_on_release(page, url):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visit(page, f"{url}/boundary")
    canvas, box = page.locator("canvas.map"), page.locator(".viewer input").bounding_box()
    press(page, "+")
    zoomed, frames = canvas.evaluate(PIXELS), len(sent)
    page.mouse.move(box["x"] + 18, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=10)
    k, dragged = page.locator("[data-painted]").get_attribute("data-painted"), canvas.evaluate(PIXELS)
    assert int(k) > 20 and dragged != zoomed and len(sent) == frames
    page.mouse.up()
    expect(page.get_by_role("spinbutton", name="Neighbours")).to_have_value(k)
    settle(page)
    assert canvas.evaluate(PIXELS) == dragged  # the zoom stayed
    assert download(page, page.get_by_role("button", name="Save PNG")).read_bytes().startswith(b"\x89PNG")
    press(page, "Choose k")
    assert f"Your k = {k} scores" in main_text(page)


@pytest.mark.parametrize(("across", "down"), [(0.15, 0.1), (0.95, 0.08), (0.5, 0.8)])
def test_a_click_on_empty_space_is_explained_by_the_colour_there(page, url, across, down):
    visit(page, f"{url}/boundary?view=lda")
    read = "(c, [x, y]) => [...c.getContext('2d').getImageData(x * c.width, y * c.height, 1, 1).data]"
    red, green, blue, _ = page.locator("canvas.map").evaluate(read, [across, down])
    strongest = max(range(3), key=[red, green, blue].__getitem__)
    styles = class_styles(knn.load_sample("wine").classes)
    name = next(s["name"] for s in styles if max(range(3), key=bytes.fromhex(s["colour"][1:]).__getitem__) == strongest)
    click_map(page, across, down)
    expect(page.get_by_text(f"Predicted: {name}")).to_be_visible()
    expect(page.get_by_role("region", name="The neighbours").locator("tbody tr")).to_have_count(5)


def test_the_keyboard_moves_k_and_asks_what_if(page, url):
    visit(page, f"{url}/boundary?view=features&x=flavanoids&y=proline")
    page.locator(".viewer input").press("ArrowRight")
    expect(page.get_by_role("spinbutton", name="Neighbours")).to_have_value("6")
    for key in ["ArrowUp"] * 15 + ["ArrowRight"] * 8 + ["Enter"]:
        page.locator("canvas.map").press(key)
    expect(page.get_by_text("Predicted: class_0")).to_be_visible()
    page.get_by_text("What if the values").click()
    for name, value in (("proline", "300"), ("alcohol", "11.5")):
        page.get_by_role("spinbutton", name=name).fill(value)
        page.keyboard.press("Enter")
        settle(page)
    expect(page.get_by_text("With these values: Predicted: class_1")).to_be_visible()


def test_a_tap_works_on_a_phone(new_page, url):
    phone = new_page(**PHONE)
    visit(phone, url)
    phone.locator("canvas.map").tap()
    expect(phone.get_by_text("Why this prediction")).to_be_attached()
    assert phone.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth")


def test_the_sketchpad(page, url):
    def saved_classes():
        settle(page)
        return "".join(
            line[-1] for line in download(page, page.get_by_role("button", name="CSV")).read_text().split()[1:]
        )

    visit(page, f"{url}/boundary?boundary=sketch")
    for label, across in (("A", 0.25), ("B", 0.75)):
        press(page, label)
        for step in range(5):  # quicker than the server answers
            click_map(page, across + step / 50, 0.15 + step / 8)
        settle(page)
    assert saved_classes() == "AAAAABBBBB"
    expect(page.locator("figcaption")).to_contain_text("the full model")
    press(page, "Relabel")
    click_map(page, 0.25, 0.15)
    assert saved_classes() == "BAAAABBBBB"
    press(page, "Remove")
    click_map(page, 0.25, 0.15)
    assert saved_classes() == "AAAABBBBB"
    press(page, "Undo")
    assert saved_classes() == "BAAAABBBBB"
    press(page, "Data")
    assert "10 rows and 2 features" in main_text(page)


def test_side_by_side_maps_zoom_together(page, url):
    visit(page, f"{url}/boundary?boundary=side&pair=k&k=25&other_k=25")
    left, right = page.locator("canvas.map").all()
    before = left.evaluate(PIXELS)
    right.press("+")
    right.blur()
    assert before != left.evaluate(PIXELS) == right.evaluate(PIXELS)
