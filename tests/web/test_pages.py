"""The labelling page and the dashboard, in Chromium."""

import csv

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuedrop.projects import Guide, StorageFullError
from cuedrop.projects.store import Store

MARKUP = "<img src=x onerror=alert(1)>"


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def visit(page, link):
    page.goto(link)
    settle(page)
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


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


def test_markup_stays_text_on_both_pages(serve, page):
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
    visit(page, served.link("owner")).get_by_role("link", name="Dashboard").click()
    for part in ("people", "audit", "weights", "notes", "latest"):
        expect(page.locator(f"#{part}")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


@pytest.fixture
def busy(serve, loans):
    """A project in which two simulated people have gone by income alone."""
    known = [["decline", "approve"][income > 70_000_100] for income in loans["income"][:40]]
    table = {**loans, "repaid": known + [None] * 160}
    served = serve(table, hiding="adaptive", truth_column="repaid", second_opinion=0.2, budget=50)
    for name in ["Ann", "Bo"] * 35:
        card = served.project.ask(annotator=name)
        is_high = card.shown.get("income", 0) > 70_000_100
        served.project.tell(card, "approve" if is_high else "decline", annotator=name)
    return served


def dashboard(page, served):
    page.goto(f"{served.server.address}/dashboard?token={served.token('owner')}")
    expect(page.locator("#audit")).to_contain_text("Bo")
    return page


def test_the_dashboard_shows_the_work_and_exports_it(busy, page):
    dashboard(page, busy)
    expect(page.get_by_role("row").filter(has_text="35 of 50")).to_have_count(2)
    expect(page.locator("#audit article").first).to_contain_text("“approve” when income is above")
    expect(page.locator("#weights .bars > div").first).to_have_text("income")
    expect(page.locator("#curve polyline")).to_be_attached()
    expect(page.locator("#agreement")).to_contain_text("Where the masks differed")
    expect(page.locator("#stopping")).to_contain_text("Keep going")
    for name, rows in [("Answers", 70), ("Predictions", 200)]:
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        with download.value.path().open() as file:
            assert len(list(csv.DictReader(file))) == rows


def test_the_dashboard_invites_and_revokes(serve, page, new_page):
    visit(page, serve().link("owner")).get_by_role("link", name="Dashboard").click()
    expect(page.locator("#people")).not_to_be_empty()
    page.get_by_role("button", name="Model").click()
    expect(page.get_by_role("alert")).to_contain_text("no model yet")
    page.get_by_label("Invite by name").fill("Cy")
    page.keyboard.press("Enter")
    guest = visit(new_page(), page.get_by_label("The link for Cy").input_value())
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Revoke the links of Cy").click()
    expect(page.locator("#invitation")).to_contain_text("no longer work")
    press(guest, "1")
    expect(guest.get_by_role("alert")).to_contain_text("revoked")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_the_pages_are_accessible_and_fit_the_screen(busy, new_page, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 740}, bypass_csp=True)

    def check():
        found = Axe().run(page).response["violations"]
        assert not [v for v in found if v["impact"] in ("serious", "critical")]
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    visit(page, busy.link("Ann"))
    press(page, "n")
    check()
    press(page, "Escape", "h")
    check()
    dashboard(page, busy)
    check()
