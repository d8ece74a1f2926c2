"""The labelling page, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuedrop.projects import Guide, StorageFullError
from cuedrop.projects.storage.store import Store
from tests.web.driving import press, settle, visit

MARKUP = "<img src=x onerror=alert(1)>"


def values(page):
    return page.locator("#attributes dd").all_inner_texts()


def labels(served):
    return served.project.labels()["label"].to_list()


def test_label_skip_and_undo_by_keyboard_to_the_end_of_the_budget(serve, page):
    served = serve(budget=3)
    visit(page, served.link("Ann"))
    assert "token" not in page.url
    press(page, "1")
    second = values(page)
    press(page, "2", "s", "u", "u")
    assert values(page) == second
    assert labels(served) == ["approve"]
    press(page, "1", "2")
    expect(page.get_by_text("All done")).to_be_visible()
    expect(page.locator("#count")).to_have_text("3 of 3")
    press(page, "1", "u", "1")
    assert labels(served) == ["approve"] * 3


def test_an_earlier_answer_can_be_changed_and_a_note_added(serve, page):
    served = serve()
    visit(page, served.link("Ann"))
    first = values(page)
    press(page, "n")
    page.keyboard.type("1 use: unsure")
    visit(page, page.url)
    press(page, "1", "1")
    waiting = values(page)
    press(page, "h", "Tab", "Enter")
    assert values(page) == first
    press(page, "2")
    assert values(page) == waiting
    assert served.project.labels()["label", "note"].rows() == [
        ("decline", "1 use: unsure"),
        ("approve", None),
    ]


def test_a_reload_keeps_the_mask_and_only_a_reveal_brings_the_values(serve, page, loans):
    served = serve(hiding="dropout", never_show=["score"])
    bodies = []
    page.on("requestfinished", lambda r: "/api/" in r.url and bodies.append(r.response().text()))
    masked = values(visit(page, served.link("Ann")))
    assert values(visit(page, page.url)) == masked
    card = served.project.ask(annotator="Ann")
    assert masked.count("hidden") == len(card.hidden) == 2
    assert not any(str(loans[name][card.row]) in "".join(bodies) for name in card.hidden)
    press(page, "m")
    assert values(page) == ["hidden" if n == "score" else str(loans[n][card.row]) for n in loans]
    press(page, "1")
    assert served.project.labels()["revealed", "hidden"].rows() == [(True, '["score"]')]


def test_hidden_looks_different_from_missing_and_the_guide_is_shown(serve, page):
    guide = Guide(guidelines="Be fair.", units={"pay": "€"}, descriptions={"pay": "Before tax"})
    table = {"pay": ["52,000.00", "7.50"], "age": [1, 2], "debt": [None, None]}
    visit(page, serve(table, hiding="none", never_show=["age"], guide=guide).link("Ann"))
    assert values(page) in (["52,000.00 €", "hidden", "missing"], ["7.50 €", "hidden", "missing"])
    for text in ("Be fair.", "Before tax", "hidden on purpose", "not a decision"):
        expect(page.get_by_text(text)).to_be_visible()


def test_two_annotators_work_side_by_side(serve, new_page):
    served = serve(hiding="none")
    ann, bo = (visit(new_page(), served.link(name)) for name in ("Ann", "Bo"))
    assert values(ann) != values(bo)
    ann.get_by_role("button", name="approve").dblclick(delay=150)
    settle(ann)
    press(bo, "2", "2")
    expect(ann.get_by_role("link", name="Dashboard")).to_be_hidden()
    assert served.project.labels()["annotator"].to_list() == ["Ann", "Bo", "Bo"]


def test_a_second_link_in_one_browser_takes_no_answer_from_the_first(serve, page):
    served = serve()
    link = served.link("Ann")
    visit(page, link)
    visit(page.context.new_page(), served.link("owner"))
    press(page, "1")
    expect(page.get_by_role("alert")).to_contain_text("Open that of Ann again")
    visit(page, link)
    assert served.project.labels()["annotator"].to_list() == ["Ann"]


@pytest.mark.parametrize("reloads", [False, True])
def test_a_lost_connection_is_said_and_loses_no_answer(serve, page, reloads):
    served = serve()
    visit(page, served.link("Ann"))
    page.route("**/api/tell", lambda route: route.abort())
    page.keyboard.press("2")
    expect(page.get_by_role("alert")).to_contain_text("The connection is lost")
    page.keyboard.press("1")
    if reloads:
        page.reload()
    page.unroute("**/api/tell")
    expect(page.locator("#count")).to_have_text("1 answered")
    expect(page.locator("#trouble")).to_be_empty()
    assert labels(served) == ["decline"]


def test_a_full_disk_is_shown_and_the_answer_goes_in_once_there_is_room(serve, page, monkeypatch):
    def refuse(*_, **__):
        raise StorageFullError("The disk is full.")

    served = serve()
    visit(page, served.link("Ann"))
    with monkeypatch.context() as patched:
        patched.setattr(Store, "append", refuse)
        page.keyboard.press("1")
        expect(page.get_by_role("alert")).to_contain_text("disk is full")
    expect(page.locator("#count")).to_have_text("1 answered")


def test_markup_stays_text(serve, page):
    table = {MARKUP: [MARKUP, "plain"] * 10, "x": range(20)}
    guide = Guide(title=MARKUP, guidelines=MARKUP, units={"x": MARKUP})
    served = serve(table, [MARKUP, "no"], hiding="none", guide=guide)
    for _ in range(14):
        card = served.project.ask(annotator=MARKUP)
        label = MARKUP if card.shown[MARKUP] == MARKUP else "no"
        served.project.tell(card, label, annotator=MARKUP, note=MARKUP)
    visit(page, served.link(MARKUP))
    press(page, "h")
    expect(page.locator("#history-list")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_the_page_is_accessible_and_fits_the_screen(serve, new_page, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 740}, bypass_csp=True)
    visit(page, serve().link("Ann"))
    for keys in (["1", "n"], ["Escape", "h"]):
        press(page, *keys)
        found = Axe().run(page).response["violations"]
        assert not [v for v in found if v["impact"] in ("serious", "critical")]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
