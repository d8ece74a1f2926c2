"""What is in sight on the labelling page, on a phone and on a desktop."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuedrop.projects import Guide
from tests.web.driving import press, visit

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1200, "height": 720}
BOTH = pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])


def is_in_sight(locator):
    """On screen from top to bottom, and with nothing over it."""
    return locator.evaluate("""element => {
        const { left, top, bottom, width } = element.getBoundingClientRect();
        const hit = (y) => document.elementFromPoint(left + width / 2, y);
        return [top + 2, bottom - 2].every((y) => element.contains(hit(y)));
    }""")


def lines(locator):
    return locator.evaluate("""element => {
        const range = document.createRange();
        range.selectNodeContents(element);
        return new Set([...range.getClientRects()].map(({ top }) => top)).size;
    }""")


@BOTH
def test_eight_classes_and_each_new_row_are_in_sight_despite_long_guidelines(
    serve, new_page, screen
):
    classes = [f"category {letter}" for letter in "ABCDEFGH"]
    meanings = {name: f"Choose this if the case is plainly one of {name}." for name in classes}
    guide = Guide(guidelines="Read every value with care.\n" * 40, classes=meanings)
    page = visit(new_page(viewport=screen), serve(classes=classes, guide=guide).link("Ann"))
    page.evaluate("scrollTo(0, 500)")
    press(page, "8")
    assert all(is_in_sight(page.get_by_role("button", name=name)) for name in classes)
    assert is_in_sight(page.locator("#attributes dd").first)


@BOTH
def test_no_button_moves(serve, new_page, screen):
    page = visit(new_page(viewport=screen), serve().link("Ann"))
    buttons = page.locator("#classes button, #add-note, #undo")
    places = [button.bounding_box() for button in buttons.all()]
    for key in ["m", "1", "n", "Escape", "h", "Enter"]:
        press(page, key)
        assert [button.bounding_box() for button in buttons.all()] == places, key


def test_a_wide_row_begins_with_the_explanation_and_what_is_shown(serve, new_page):
    table = {f"measure_{n}": [(row * (n + 3)) % 17 for row in range(30)] for n in range(60)}
    served = serve(table, hiding="none", never_show=list(table)[:56])
    page = visit(new_page(viewport=PHONE), served.link("Ann"))
    assert is_in_sight(page.get_by_text("hidden on purpose"))
    assert all(is_in_sight(page.get_by_text(name, exact=True)) for name in list(table)[56:])
    expect(page.get_by_role("heading", name="Hidden (56)")).to_be_attached()


def test_on_a_phone_words_and_numbers_stay_whole_and_long_text_is_not_cut(serve, new_page):
    whole = ["Donaudampfschifffahrtskapitän", "-1,234,567,890,123.45", "2024-01-05 10:30:00"]
    table = {f"column {n}": [text] * 2 for n, text in enumerate(whole)}
    table |= {"x": [1, 2], "story": ["Once upon a time. " * 80 + end for end in "AB"]}
    served = serve(table, hiding="none", always_show=["story"])
    page = visit(new_page(viewport=PHONE), served.link("Ann"))
    assert [lines(page.get_by_text(text)) for text in whole] == [1, 1, 1]
    assert page.get_by_text("Once upon").evaluate("e => e.scrollHeight <= e.clientHeight")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize(("scheme", "screen"), [("light", DESKTOP), ("dark", PHONE)])
def test_the_page_is_accessible(serve, new_page, scheme, screen):
    page = new_page(color_scheme=scheme, viewport=screen, bypass_csp=True)
    visit(page, serve().link("Ann"))
    for keys in (["1", "n"], ["Escape", "h"]):
        press(page, *keys)
        found = Axe().run(page).response["violations"]
        assert not [v for v in found if v["impact"] in ("serious", "critical")]


def on_phone(new_page, width, height):
    return new_page(viewport={"width": width, "height": height}, has_touch=True)


@pytest.mark.parametrize("font", ["150%", "200%"])
def test_with_a_large_font_tiles_keep_numbers_whole_and_stay_on_screen(serve, new_page, font):
    table = {f"m{n}": [f"{n + 1},234,567.{row}5" for row in (1, 2)] for n in range(4)}
    table |= {f"n{n}": [f"{n + 1}2345.{row}5" for row in (1, 2)] for n in range(5)}
    table["identification"] = [1, 2]
    page = visit(on_phone(new_page, 390, 844), serve(table, hiding="none").link("Ann"))
    page.evaluate("font => document.documentElement.style.fontSize = font", font)
    tiles = page.locator("#attributes dd").all()
    assert [lines(tile) for tile in tiles] == [1] * 10
    assert max(box["x"] + box["width"] for box in (tile.bounding_box() for tile in tiles)) < 390
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_small_phone_shows_eight_classes_the_row_and_the_whole_name(serve, new_page):
    classes = [f"category {letter}" for letter in "ABCDEFGH"]
    served, name = serve(classes=classes, interview=True, budget=100), "Maria Konstantinidou"
    served.project.interviews.skip(name)
    page = visit(on_phone(new_page, 375, 553), served.link(name))
    assert all(map(is_in_sight, page.locator("#classes button, #attributes dd").all()))
    assert page.locator("#who").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_the_class_that_was_tapped_last_looks_like_the_others(serve, new_page):
    page = visit(on_phone(new_page, 375, 553), serve().link("Ann"))
    buttons = page.locator("#classes button")
    buttons.first.tap()
    expect(page.get_by_text("Row 2", exact=True)).to_be_visible()
    tapped, other = buttons.evaluate_all("all => all.map(e => getComputedStyle(e).background)")
    assert tapped == other
