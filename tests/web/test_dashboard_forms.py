"""The dashboard's forms, and the files that go in and out, in Chromium."""

import os

import pytest
from playwright.sync_api import expect

from tests.web.owning import as_file, by_income, dashboard, downloaded

TABLE = {"ref": [f"A{n}" for n in range(60)], "income": [n % 20 for n in range(60)]}


def test_the_downloaded_list_is_the_one_on_the_screen(busy, page, loans):
    dashboard(page, busy).get_by_role("button", name="Suggest rows").click()
    expect(page.locator("#lookups tbody tr")).to_have_count(30)
    listed = page.locator("#lookups tbody th").all_text_contents()
    busy.project.add_outcomes({"row": [150], "was": by_income(loans, [150])}, label="was")
    before = busy.project.summary().revision
    assert [line["row"] for line in downloaded(page, "Download this list")] == listed
    assert busy.project.summary().revision == before


@pytest.mark.parametrize("name", ["loans", "prêts à 5%"])
def test_downloads_and_the_tab_bear_the_projects_name(serve, page, name):
    dashboard(page, serve(name=name)).get_by_role("button", name="Draw random rows").click()
    expect(page).to_have_title(f"Dashboard · {name} · cuedrop")
    files = {"Answers": "labels.csv", "Backup": "backup.cuedrop", "this list": "random-rows.csv"}
    for button, file in files.items():
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        assert download.value.suggested_filename == f"{name}-{file}"


def test_a_refused_file_is_mended_and_sent_again(serve, page, tmp_path):
    form = dashboard(page, serve(TABLE, id_column="ref")).locator("#rows-form")
    (file := tmp_path / "week.csv").write_text("ref,salary\nB1,7\n")
    os.utime(file, (1e9, 1e9))
    check = form.get_by_role("button", name="Check the rows")
    page.get_by_label("File of new rows").set_input_files(file)
    check.click()
    expect(form).to_contain_text("'income' is missing")
    file.write_text("ref,income\nB1,7\nB2,8\n")
    check.click()
    expect(form).to_contain_text("week.csv has changed since you chose it. Choose it again.")
    page.get_by_label("File of new rows").set_input_files(file)
    check.click()
    form.get_by_role("button", name="Add the rows").click()
    expect(form).to_contain_text("Added. New rows: 2.")


def test_a_second_file_replaces_one_that_is_still_being_read(serve, page):
    chooser = dashboard(page, serve(TABLE, id_column="ref")).get_by_label("File of outcomes")
    held = []
    page.route("**/columns?name=first.csv", lambda route: held.append(route))
    with page.expect_request("**/columns?name=first.csv"):
        chooser.set_input_files(as_file("first.csv", "ref,early", "A1,yes"))
    chooser.set_input_files(as_file("second.csv", "ref,late", "A1,approve"))
    column = page.get_by_label("Column of outcomes")
    column.select_option("late")
    with page.expect_request_finished(lambda request: "first.csv" in request.url):
        held[0].continue_()
    page.get_by_role("button", name="Check the outcomes").click()
    expect(page.locator("#outcomes-form")).to_contain_text("New outcomes: 1.")
    expect(column.locator("option")).to_have_text(["Choose…", "ref", "late"])


def test_the_base_rate_is_refused_in_percent_until_it_is_changed(serve, page):
    form = dashboard(page, serve(classes=["a", "b", "c"])).locator("#rate-form")
    status = form.get_by_role("status")
    for name, share, words in [
        ("a", "70", "leaves out 2 classes"),
        ("b", "50", "add up to 120%"),
        ("b", "20", "Saved"),
        ("c", "5", "add up to 95%"),
    ]:
        page.get_by_label(f"Share of {name}, in percent").fill(share)
        expect(status).to_be_empty()
        page.keyboard.press("Enter")
        expect(status).to_contain_text(words)
        assert not set("{}'_") & set(status.inner_text())


def test_what_is_typed_just_after_saving_is_kept(serve, page):
    served = serve()
    form = dashboard(page, served).locator("#cost-form")
    approve, decline = (form.get_by_label(f"mistake on {name}") for name in ("approve", "decline"))
    page.route("**/owner/summary", lambda route: None)  # The page's refresh waits behind this.
    decline.fill("4")
    page.keyboard.press("Enter")
    expect(form).to_contain_text("Saved")
    approve.fill("2")
    served.project.configure(base_rate={"decline": 0.2})
    page.unroute("**/owner/summary")
    expect(page.get_by_label("Share of decline, in percent")).to_have_value("20")
    expect(approve).to_have_value("2")

    page.keyboard.press("Enter")
    expect(form).to_contain_text("Saved")
    served.project.configure(costs={"approve": 3, "decline": 5})
    expect(approve).to_have_value("3")
    expect(approve).to_be_focused()


def test_what_a_trial_fixes_is_refused_in_plain_words(serve, page, loans):
    table = {**loans, "repaid": by_income(loans, range(60)) + [None] * 140}
    trial = {"trial": ["none", "adaptive"], "trial_answers": 100, "holdout": 1.0}
    dashboard(page, serve(table, truth_column="repaid", costs={"decline": 3}, **trial))
    for field, form, name in [
        ("Share of decline, in percent", "rate", "base rate"),
        ("mistake on decline", "cost", "costs"),
    ]:
        page.get_by_label(field).fill("20")
        page.keyboard.press("Enter")
        expect(page.locator(f"#{form}-form")).to_contain_text(f"The {name} cannot change while")


def test_a_refused_file_names_the_forms_own_choices(serve, page):
    served = serve({"x": [1, 2, 3] * 20, "income": [7, 8] * 30})
    rows, outcomes = dashboard(page, served).locator("#rows-form"), page.locator("#outcomes-form")
    for lines, words in [
        (["x,income", "1,7", "2,8", "3,7"], "choose “the same rows”"),
        (["x,income", *["61,101"] * 9, "1,2,3", "70,170"], "`cuedrop add` or `cuedrop outcomes`"),
    ]:
        page.get_by_label("File of new rows").set_input_files(as_file("a.csv", *lines))
        rows.get_by_role("button", name="Check the rows").click()
        expect(rows.get_by_role("status")).to_contain_text(words)
        assert "=" not in rows.inner_text()
    known = as_file("b.csv", "outcome", *["approve", "decline"] * 30)
    page.get_by_label("File of outcomes").set_input_files(known)
    expect(page.get_by_label("Column of outcomes")).to_have_value("outcome")
    outcomes.get_by_role("button", name="Check the outcomes").click()
    expect(outcomes).to_contain_text("match lines to rows by “order”.")


def test_a_model_without_points_offers_no_file_that_needs_them(serve, page):
    exports = dashboard(page, serve(model="boosting")).locator("#downloads")
    expect(exports.get_by_role("button", name="Model")).to_be_visible()
    expect(exports.get_by_role("button", name="SQL")).to_be_hidden()
    expect(exports.get_by_role("button", name="Scorecard")).to_be_hidden()
