"""The dashboard's review queues and its other lists, in Chromium."""

from playwright.sync_api import expect

from tests.web.owning import dashboard, downloaded, opine


def names(*rows):
    return [f"row {row}" for row in rows]


def rule(page, row, label):
    page.get_by_label(f"Your ruling on row {row}", exact=True).get_by_text(label).click()
    expect(page.locator("#review")).to_contain_text(f"row {row} ruled: {label}")


def turn(page, button, words):
    """Gives the rows that are then shown."""
    review = page.locator("#review")
    review.get_by_role("button", name=button).click()
    expect(review).to_contain_text(words)
    return shown(page)


def shown(page):
    return page.locator("#review article").evaluate_all("all => all.map((a) => +a.dataset.key)")


def test_the_owner_rules_page_by_page_and_misses_no_row(busy, page):
    review = dashboard(page, busy).locator("#review")
    expect(review).to_contain_text("1 to 5 of 12")
    assert review.locator("article").first.locator("dt").count() == 4  # no home, no repaid
    for row in (68, 69):
        page.get_by_label(f"Your ruling on row {row}").get_by_text("approve").click()
        expect(review).to_contain_text(f"row {row} ruled: approve")
    review.get_by_role("button", name="Next").click()
    expect(review.locator("h3")).to_have_text([f"row {row}" for row in range(73, 78)])

    page.get_by_label("Ruled").check()
    page.get_by_label("Your ruling on row 68").get_by_text("decline").click()
    expect(review).to_contain_text("row 68 ruled: decline")
    page.get_by_label("Your ruling on row 69").get_by_text("Withdraw").click()
    expect(review).not_to_contain_text("row 69 ruled")
    ruled = busy.project.review("ruled").rows
    assert [(item.row, item.ruling) for item in ruled] == [(68, "decline")]
    page.get_by_label("Doubted").check()
    expect(review.locator("article").first).to_contain_text("The model would say")
    expect(review.locator("article").first).to_contain_text("uncalibrated")


def test_each_page_keeps_its_rows_while_the_queue_changes(busy, page):
    expect(dashboard(page, busy).locator("#review")).to_contain_text("1 to 5 of 12")
    rule(page, 68, "approve")
    assert turn(page, "Next", "6 to 10 of 12") == [73, 74, 75, 76, 77]
    rule(page, 74, "approve")
    busy.project.rule(70, "decline")
    assert turn(page, "Previous", "1 to 5 of 12") == [68, 69, 70, 71, 72]
    expect(page.locator("#review")).to_contain_text("row 70 ruled: decline")
    assert turn(page, "Next", "6 to 10 of 12") == [73, 74, 75, 76, 77]
    assert turn(page, "Next", "11 to 12 of 12") == [78, 79]


def test_no_doubted_row_is_repeated_or_missed_though_each_ruling_reorders_them(busy, page):
    opine(busy.project, "Cy", range(110, 150), ["approve", "decline"] * 20)
    dashboard(page, busy).get_by_label("Doubted").check()
    review = page.locator("#review")
    expect(review).to_contain_text("The model would say")
    seen = shown(page)
    for row in seen:
        rule(page, row, "approve")
    while len(seen) % 5 == 0 and review.get_by_role("button", name="Next").is_enabled():
        seen += turn(page, "Next", f"Showing {len(seen) + 1} to")
    assert len(set(seen)) == len(seen) > 10
    assert {item.row for item in busy.project.review("doubted").rows} <= set(seen)


def test_new_answers_do_not_push_rows_onto_the_next_page(busy, page):
    latest = dashboard(page, busy).locator("#latest")
    latest.get_by_role("button", name="Next").click()
    rows = latest.locator("td[data-heading=Row]")
    expect(rows).to_have_text(names(*range(89, 69, -1)))
    opine(busy.project, "Cy", range(150, 153), ["approve"] * 3)
    expect(latest).to_contain_text("24 to 43 of 95")
    expect(rows).to_have_text(names(*range(89, 69, -1)))
    latest.get_by_role("button", name="Previous").click()
    latest.get_by_text("4 to 23 of 95").wait_for()
    latest.get_by_role("button", name="Previous").click()
    expect(rows.first).to_have_text("row 152")


def test_review_goes_on_after_an_outage(busy, page):
    review = dashboard(page, busy).locator("#review")
    expect(review).to_contain_text("The model's reasons")
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_label("Doubted").check()
    expect(page.get_by_role("alert")).to_contain_text("out of date")
    page.route("**/*reasons=true*", lambda route: route.abort(), times=1)
    page.unroute("**/api/**")
    expect(review).to_contain_text("The model would say")
    expect(review.locator(".reasons").first).to_contain_text("The model's reasons")
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_known_outcome_is_shown_and_settles_its_row(busy, page):
    review = dashboard(page, busy).locator("#review")
    rule(page, 68, "approve")
    busy.project.add_outcomes({"row": [68, 69], "was": ["decline"] * 2}, label="was")
    page.get_by_label("Ruled").check()
    expect(review).to_contain_text("The true outcome is “decline”, which counts instead of your")
    expect(review.get_by_role("button")).to_have_text(["Withdraw"])
    page.get_by_label("Disputed").check()
    expect(review.locator("h3")).to_have_text(names(*range(70, 75)))
    page.get_by_label("Settled").check()
    expect(review.locator("[data-key='69']")).to_contain_text("The true outcome is “decline”.")
    assert review.locator("[data-key='69'] button").count() == 0
    line = downloaded(page, "Consensus")[68]
    assert [line[name] for name in ("ruling", "outcome", "label")] == ["approve", *["decline"] * 2]


def test_withdrawn_rows_leave_a_page_that_was_worked_on(serve, page, loans):
    project = (served := serve()).project
    first = project.summary().rows
    added = {name: values[:3] for name, values in loans.items()} | {"income": [1.5, 2.5, 3.5]}
    project.add_rows(added)
    rows = [0, first, first + 1]
    opine(project, "Ann", rows, ["approve"] * 3)
    opine(project, "Bo", rows, ["decline"] * 3)
    expect(dashboard(page, served).locator("#review")).to_contain_text("1 to 3 of 3")
    rule(page, first, "approve")
    page.get_by_role("heading", level=1).click()
    project.withdraw(1)
    expect(page.locator("#review")).to_contain_text("1 to 1 of 1")
    assert shown(page) == [0]


def test_a_refused_ruling_brings_up_the_outcome_that_has_just_come(busy, page):
    choices = dashboard(page, busy).get_by_label("Your ruling on row 68", exact=True)
    choices.hover()
    busy.project.add_outcomes({"row": [68], "y": ["decline"]}, label="y")
    choices.get_by_text("approve").click()
    expect(page.locator("#review")).to_contain_text("The true outcome is “decline”")
