"""The owner's dashboard, in Chromium."""

import csv

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuedrop.projects import Guide
from tests.web.driving import press, visit

MARKUP = "<img src=x onerror=alert(1)>"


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
def test_the_dashboard_is_accessible_and_fits_the_screen(busy, new_page, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 740}, bypass_csp=True)
    dashboard(page, busy)
    found = Axe().run(page).response["violations"]
    assert not [v for v in found if v["impact"] in ("serious", "critical")]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_markup_stays_text(serve, page):
    table = {MARKUP: [MARKUP, "plain"] * 10, "x": range(20)}
    guide = Guide(title=MARKUP, guidelines=MARKUP, units={"x": MARKUP})
    served = serve(table, [MARKUP, "no"], hiding="none", guide=guide)
    for _ in range(14):
        card = served.project.ask(annotator=MARKUP)
        label = MARKUP if card.shown[MARKUP] == MARKUP else "no"
        served.project.tell(card, label, annotator=MARKUP, note=MARKUP)
    visit(page, served.link("owner")).get_by_role("link", name="Dashboard").click()
    for part in ("people", "audit", "weights", "notes", "latest"):
        expect(page.locator(f"#{part}")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
