from playwright.sync_api import expect

from knn_ui.lesson.course import CHAPTERS
from tools.browsing import main_text, press, settle, visit


def test_the_core_from_the_first_pointing_to_a_full_page_and_back(page, url):
    page.set_viewport_size({"width": 1366, "height": 768})
    visit(page, url)
    card, box = page.locator(".card"), page.locator("canvas.map").bounding_box()
    expect(card).to_contain_text("A new penguin")
    page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 0.6 * box["height"])
    expect(card).to_contain_text("15 for Adelie")

    press(page, "Start the lesson")
    for step in CHAPTERS[0].steps[1:-1]:
        assert f"step={step.name}" in page.url
        expect(page.locator(".st-key-lesson_question")).to_be_in_viewport(ratio=1)
        expect(page.locator("canvas.map, .js-plotly-plot").first).to_be_in_viewport(ratio=0.99)
        press(page, step.guesses[1])
        expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
        if step.name == "best-k":
            lesson = main_text(page)
            press(page, "Open the Choose k page")
            assert "Use k = 12: about 86.7% right" in main_text(page)
            page.go_back()
            settle(page)
            assert main_text(page) == lesson
        press(page, "Next")
    assert "Go further" in main_text(page)


def test_on_a_small_screen_next_leads_to_the_top_of_the_step(page, url):
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, f"{url}/?step=islands")
    press(page, "The smooth one")
    expect(page.get_by_text("You were right")).to_be_in_viewport()
    expect(page.locator(".viewer input")).to_be_in_viewport(ratio=1)
    press(page, "Next")
    expect(page.get_by_role("heading", name="Grams against millimetres")).to_be_in_viewport(ratio=1)


def test_back_returns_from_the_study_to_its_step(page, url):
    visit(page, f"{url}/?step=shuffling")
    press(page, "Just as well")
    press(page, "Open the Verdict page")
    assert "study.csv" in main_text(page)
    page.go_back()
    settle(page)
    assert "You said: Just as well" in main_text(page)
