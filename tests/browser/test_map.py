import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import knn_core as knn
from knn_ui.charts.palette import class_styles
from tools.browsing import PHONE, download, main_text, press, settle, visit

PIXELS = "(canvas) => canvas.toDataURL()"


def point_at(page, across, down):
    box = page.locator("canvas.map").first.bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])


def click_map(page, across, down):
    box = page.locator("canvas.map").first.bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_dragging_k_repaints_without_the_server_and_reports_on_release(page, url):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visit(page, f"{url}/boundary")
    canvas, box = page.locator("canvas.answers"), page.locator(".viewer input").bounding_box()
    press(page, "+")
    zoomed, frames = canvas.evaluate(PIXELS), len(sent)
    page.mouse.move(box["x"] + 18, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=10)
    k, dragged = page.locator("[data-painted]").get_attribute("data-painted"), canvas.evaluate(PIXELS)
    assert int(k) > 20 and dragged != zoomed and len(sent) == frames
    page.mouse.up()
    expect(page).to_have_url(re.compile(rf"[?&]k={k}\b"))
    expect(page.get_by_role("spinbutton", name="Neighbours")).to_have_count(0)  # one k control a page
    settle(page)
    assert canvas.evaluate(PIXELS) == dragged  # the zoom stayed
    assert download(page, page.get_by_role("button", name="Save PNG")).read_bytes().startswith(b"\x89PNG")
    drawing = ElementTree.parse(download(page, page.get_by_role("button", name="Save SVG")))
    assert {"class_0", f"k = {k}"} <= {text.text.split(" · ")[0] for text in drawing.findall(".//{*}text")}


@pytest.mark.parametrize("data", ["moons", "diabetes"])
def test_the_neighbours_follow_the_pointer_without_the_server_and_a_click_agrees(page, url, data):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visit(page, f"{url}/boundary?data={data}&k=3")
    canvas, frames = page.locator("canvas.map"), len(sent)
    unlit = canvas.evaluate(PIXELS)
    point_at(page, 0.8, 0.08)
    expect(page.locator(".card")).to_contain_text("At the pointer")
    answer = page.locator(".card .answer").inner_text()
    assert canvas.evaluate(PIXELS) != unlit and len(sent) == frames
    click_map(page, 0.8, 0.08)
    expect(page.get_by_text(f"Predicted: {answer}")).to_be_attached()


def test_a_second_click_goes_through_a_stack_of_markers(page, url):
    visit(page, f"{url}/boundary?data=breast_cancer&view=features&x=clump_thickness&y=mitoses")
    box, lines = page.locator("canvas.map").bounding_box(), set()
    for across in range(10, 30):  # along the bottom row of markers, until one is under the pointer
        point_at(page, across / 100, 1 - 66 / box["height"])
        if "beside line" in page.locator(".card").inner_text():
            break
    for turn in (1, 2, 3):
        click_map(page, across / 100, 1 - 66 / box["height"])
        expect(page.locator(".subject")).to_contain_text(f"· {turn} of")
        lines.add(page.locator(".subject").inner_text().split(" · ")[0])
    assert len(lines) == 3


@pytest.mark.parametrize(("across", "down"), [(0.15, 0.1), (0.95, 0.08), (0.5, 0.8)])
def test_a_click_on_empty_space_is_explained_by_the_colour_there(page, url, across, down):
    visit(page, f"{url}/boundary?view=lda")
    read = "(c, [x, y]) => [...c.getContext('2d').getImageData(x * c.width, y * c.height, 1, 1).data]"
    red, green, blue, _ = page.locator("canvas.answers").evaluate(read, [across, down])
    strongest = max(range(3), key=[red, green, blue].__getitem__)
    styles = class_styles(knn.load_sample("wine").classes)
    name = next(s["name"] for s in styles if max(range(3), key=bytes.fromhex(s["colour"][1:]).__getitem__) == strongest)
    click_map(page, across, down)
    expect(page.get_by_text(f"Predicted: {name}")).to_be_visible()
    expect(page.get_by_role("region", name="The neighbours").locator("tbody tr")).to_have_count(1 + 5)


def test_the_keyboard_moves_k_and_asks_what_if(page, url):
    visit(page, f"{url}/boundary?view=features&x=flavanoids&y=proline")
    page.locator(".viewer input").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"[?&]k=6\b"))
    for key in ["ArrowUp"] * 15 + ["ArrowRight"] * 8 + ["Enter"]:
        page.locator("canvas.map").press(key)
    expect(page.get_by_text("Predicted: class_0")).to_be_visible()
    page.get_by_text("What if the values").click()
    for name, value in (("proline", "300"), ("alcohol", "11.5")):
        page.get_by_role("spinbutton", name=name).fill(value)
        page.keyboard.press("Enter")
        settle(page)
    expect(page.get_by_text("With these values: Predicted: class_1")).to_be_visible()


def test_a_tap_and_a_pinch_work_on_a_phone(new_page, url):
    phone = new_page(**PHONE)
    visit(phone, f"{url}/boundary")
    canvas, rows = phone.locator("canvas.map"), phone.locator("canvas.rows")
    canvas.tap()
    expect(phone.get_by_text("Why this prediction")).to_be_attached()
    expect(phone.locator(".viewer input")).to_be_in_viewport()
    box, before, touch = canvas.bounding_box(), rows.evaluate(PIXELS), phone.context.new_cdp_session(phone)
    for kind, apart in (("touchStart", 20), ("touchMove", 40), ("touchMove", 80)):
        fingers = [{"x": box["x"] + 200 + side * apart, "y": box["y"] + 100} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(canvas).to_have_css("touch-action", "none")  # as it is only when zoomed in
    assert rows.evaluate(PIXELS) != before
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
    left, right = page.locator("canvas.answers").all()
    before = left.evaluate(PIXELS)
    page.locator("canvas.map").last.press("+")
    assert before != left.evaluate(PIXELS) == right.evaluate(PIXELS)
