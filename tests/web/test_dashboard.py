"""The owner's dashboard, in Chromium."""

import numpy as np
import polars as pl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuedrop.projects import Guide
from tests.web.driving import press, visit
from tests.web.owning import as_file, by_income, dashboard, downloaded, opine

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_dashboard_shows_the_work_and_exports_it(busy, page):
    project = busy.project
    project.skip(project.ask(annotator="Ann"), annotator="Ann", note="No idea")
    dashboard(page, busy)
    expect(page.locator("#verdict")).to_contain_text("On 40 held-out rows, the model beats always")
    for part in ("verdict", "calibration", "trade-off"):
        expect(page.locator(f"#{part}")).to_contain_text("uncalibrated")
    accuracy = project.insights().evaluation.scores["accuracy"]
    expect(page.locator("#scores")).to_contain_text(f"{accuracy.low:.1%} to {accuracy.high:.1%}")
    expect(page.locator("#groups thead")).to_contain_text("rent")
    expect(page.locator("#people")).to_contain_text("100% 72% to 100%, of 10")
    expect(page.locator("#audit article").first).to_contain_text("“approve” when income is above")
    expect(page.locator("#audit .legend").first).to_have_text("approvedecline")
    expect(page.locator("#points h3").first).to_have_text("income")
    expect(page.locator("#points")).to_contain_text("More points speak for “decline”")
    expect(page.locator("#curve polyline")).to_be_attached()
    expect(page.locator("#stopping")).to_contain_text("Keep going")

    expect(page.locator("#latest")).to_contain_text("1 to 20 of 92")
    page.locator("#latest").get_by_role("button", name="Next").click()
    expect(page.locator("#latest")).to_contain_text("21 to 40 of 92")
    answers = downloaded(page, "Answers")
    assert (len(answers), answers[-1]["status"], answers[-1]["note"]) == (93, "skipped", "No idea")
    assert float(downloaded(page, "Curve")[-1]["accuracy"]) == accuracy.value


def test_statements_stand_beside_the_answers_and_the_model(busy, page, loans):
    project = busy.project
    opine(project, "Ann", range(110, 200), by_income(loans, range(110, 200)))
    project.state_cues({"decline": {"income": "high"}}, "Ann")
    expect(dashboard(page, busy).locator("#verdict")).to_contain_text("beats the interview alone")
    expect(page.locator("#scores thead").first).to_contain_text("The interview alone")
    expect(page.locator("#curve path.interview_alone")).to_be_attached()
    ann, bo, cy = (page.locator(f"#audit [data-key={name}]") for name in ("Ann", "Bo", "Cy"))
    expect(ann).to_contain_text("Names income; decides by income.")
    expect(ann.locator("li")).to_have_text(
        "“decline” when income is high the answers go the other way"
    )
    expect(ann.locator("h3")).to_contain_text("habit known")
    expect(bo.locator("h3")).not_to_contain_text("habit known")
    expect(page.locator("#stopping")).to_contain_text("More answers from Ann would teach little")
    expect(page.locator("#disagreements-panel")).to_be_hidden()

    project.state_cues({"decline": {"income": "low", "debt": "high"}}, "Cy")
    expect(cy).to_contain_text("Names income and debt; has not answered yet.")
    expect(page.locator("#disagreements li")).to_have_text(
        [
            "directions Ann says “decline” when income is high "
            "but Cy says “decline” when income is low.",
            "naming Only Cy names debt (1 of 2 people).",
        ]
    )


def test_a_statement_is_scored_before_any_answer_and_its_words_stay_text(serve, page):
    table = {MARKUP: range(40), "x": [1, 2] * 20, "known": ["no"] * 10 + ["yes"] * 10 + [None] * 20}
    served = serve(table, ["no", "yes"], truth_column="known", holdout=1.0, hiding="adaptive")
    served.project.state_cues({"yes": {MARKUP: "high"}}, MARKUP)
    served.project.state_cues({"yes": {"x": "high"}}, "Bo")
    expect(dashboard(page, served).locator("#verdict")).to_contain_text("the interview alone")
    expect(page.locator("#curve circle")).to_be_visible()
    expect(page.locator("#audit")).to_contain_text(f"“yes” when {MARKUP} is high")
    expect(page.locator("#disagreements")).to_contain_text(f"Only {MARKUP} names {MARKUP}")
    assert page.locator("main img").count() == 0


def test_the_owner_switches_the_interview_off_and_on(serve, page):
    served = serve(interview=True, costs={"decline": 3})
    switch = page.get_by_role("switch", name="Ask each person first")
    for wanted in (False, True):
        expect(dashboard(page, served).get_by_label("mistake on decline")).to_have_value("3")
        expect(switch).to_be_checked(checked=not wanted)
        switch.press("Space")
        page.get_by_role("button", name="Save the choice").click()
        expect(page.locator("#interview-form")).to_contain_text("Saved")
        settings = served.project.settings
        assert (settings.interview, settings.costs["decline"]) == (wanted, 3)


def test_costs_are_tried_against_the_threshold_and_saved_with_a_base_rate(busy, page, loans):
    dashboard(page, busy).get_by_label("Class", exact=True).select_option("decline")
    page.get_by_label("Cost of a mistake on decline").fill("4")
    expect(page.get_by_role("slider")).to_have_value("20")
    page.get_by_role("slider").fill("100")
    declined = by_income(loans, range(40)).count("decline")
    figures = ["0", str(declined), "0", f"{4 * declined / 40:.3f}"]
    expect(page.locator("#trade-off dd")).to_have_text(figures)
    assert busy.project.settings.costs is None
    page.get_by_role("button", name="Save the costs").click()
    expect(page.locator("#verdict")).to_contain_text("(cost ")

    expect(page.locator("#no-rate")).to_be_visible()
    for high, words in [("20", "from low to high"), ("55", "Saved")]:
        page.get_by_label("Share of decline, in percent").fill("40")
        page.get_by_label("Highest share of decline").fill(high)
        page.keyboard.press("Enter")
        expect(page.locator("#rate-form")).to_contain_text(words)
    expect(page.locator("#no-rate")).to_be_hidden()
    settings = busy.project.settings
    assert (settings.base_rate, settings.costs["decline"]) == ({"decline": (0.4, 0.55)}, 4)


def test_a_shortlist_stands_beside_picking_at_random(busy, page, loans):
    dashboard(page, busy).get_by_label("Class", exact=True).select_option("decline")
    chances = busy.project.model.predict_proba(pl.DataFrame(loans)[:40])[:, 1]
    declined = np.array(by_income(loans, range(40))) == "decline"
    cells = page.locator("#shortlists tr", has_text="Top 10").locator("td")
    expect(cells.locator("b")).to_have_text(f"{declined[chances.argsort()[-10:]].mean():.0%}")
    expect(cells.last).to_have_text(f"{declined.mean() + 1e-9:.0%}")


@pytest.mark.filterwarnings("ignore::cuedrop.tables.TableWarning")
def test_rows_and_outcomes_are_uploaded(serve, page):
    served = serve({"ref": [f"A{n}" for n in range(60)], "income": range(60)}, id_column="ref")
    rows, outcomes = dashboard(page, served).locator("#rows-form"), page.locator("#outcomes-form")
    richer = [f"B{n},{900 + n}" for n in range(50)]
    for lines, words in [
        (["ref,income", "A1,7", *richer], "already has ref 'A1'"),
        (["ref,income", *richer], "New rows: 50."),
    ]:
        page.get_by_label("File of new rows").set_input_files(as_file("week 2.csv", *lines))
        rows.get_by_role("button", name="Check the rows").click()
        expect(rows).to_contain_text(words)
    expect(rows.locator(".notice")).to_contain_text("income")
    assert len(served.project.table) == 60
    rows.get_by_role("button", name="Add the rows").click()
    expect(page.locator("#overview")).to_contain_text("of 110 rows")

    known = as_file("known.csv", "ref;repaid", "A1;yes", "B2;no", "B3;no", "A4;open")
    page.get_by_label("File of outcomes").set_input_files(known)
    page.get_by_label("Column of outcomes").select_option("repaid")
    for spelling, meaning in [("yes", "approve"), ("no", "decline"), ("open", "no outcome yet")]:
        page.get_by_label(f"What “{spelling}” means").select_option(label=meaning)
    outcomes.get_by_role("button", name="Check the outcomes").click()
    expect(outcomes).to_contain_text("If you go ahead: New outcomes: 3.")
    outcomes.get_by_role("button", name="Add the outcomes").click()
    expect(outcomes).to_contain_text("Added. New outcomes: 3.")
    with served.project.workspace.store.reading() as history:
        assert history.outcomes.known() == {1: "approve", 62: "decline", 63: "decline"}

    page.get_by_role("button", name="Suggest rows").click()
    expect(page.locator("#lookups tbody tr")).to_have_count(30)
    listed = page.locator("#lookups tbody th").all_text_contents()
    assert [line["row"] for line in downloaded(page, "Download this list")] == listed

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Withdraw batch 1").click()
    expect(page.locator("#batches-form")).to_contain_text("Rows taken back: 50. Outcomes taken")
    expect(page.locator("#batches tr", has_text="week 2.csv")).to_contain_text("Withdrawn")
    expect(page.locator("#overview")).to_contain_text("of 60 rows")


def test_a_preview_ends_with_any_change_and_never_offers_the_models_guesses(serve, page):
    served = serve({"ref": [f"A{n}" for n in range(60)], "income": range(60)}, id_column="ref")
    form = dashboard(page, served).locator("#outcomes-form")
    lines = "ref,prediction,probability_approve,label", "A1,approve,0.9,decline"
    page.get_by_label("File of outcomes").set_input_files(as_file("scored.csv", *lines))
    column = page.get_by_label("Column of outcomes")
    expect(column.locator("option")).to_have_text(
        ["Choose…", "ref", "probability_approve", "label"]
    )
    expect(column).to_have_value("")
    column.select_option("label")
    form.get_by_role("button", name="Check the outcomes").click()
    expect(form.get_by_role("button", name="Add the outcomes")).to_be_visible()
    page.get_by_label("What “decline” means").select_option(label="approve")
    expect(form.get_by_role("button", name="Add the outcomes")).to_have_count(0)


def test_a_refresh_keeps_focus_open_sections_and_typed_text(busy, page):
    busy.project.invite("Bo")
    dashboard(page, busy).get_by_text("What the scores mean").click()
    page.get_by_label("Invite by name").fill("Half a na")
    page.get_by_label("Cost of a mistake on decline").fill("7")
    revoke = page.get_by_role("button", name="Revoke the links of Bo")
    revoke.focus()
    busy.project.invite("Aaron")
    busy.project.configure(base_rate={"approve": 0.1})
    expect(page.locator("#people")).to_contain_text("Aaron")
    accuracy = busy.project.insights().evaluation.scores["accuracy"].value
    expect(page.locator("#scores b").first).to_have_text(f"{accuracy:.1%}")
    expect(page.locator("#no-rate")).to_be_hidden()
    expect(revoke).to_be_focused()
    expect(page.locator("#scores details")).to_have_attribute("open", "")
    expect(page.get_by_label("Invite by name")).to_have_value("Half a na")
    expect(page.get_by_label("Cost of a mistake on decline")).to_have_value("7")


def test_a_running_trial_shows_its_progress_and_no_arms_score(serve, page, loans):
    table = {**loans, "repaid": by_income(loans, range(60)) + [None] * 140}
    trial = {"trial": ["none", "adaptive"], "trial_answers": 100, "holdout": 1.0}
    served = serve(table, truth_column="repaid", hiding="adaptive", **trial)
    expect(dashboard(page, served).locator("#trial")).to_contain_text("0 of")
    expect(page.locator("#stopping")).to_contain_text("the trial needs")
    for label in ["approve", "decline"] * 3 + ["approve"]:
        served.project.tell(served.project.ask(), label)
    expect(page.locator("#trial")).to_contain_text("7 of")
    assert page.locator("#trial :is(table, svg)").count() == 0


def test_the_dashboard_invites_and_revokes(serve, page, new_page):
    visit(page, serve().link("owner")).get_by_role("link", name="Dashboard").click()
    expect(page.locator("#people")).not_to_be_empty()
    page.get_by_role("button", name="Model").click()
    expect(page.get_by_role("alert")).to_contain_text("no model yet")
    for name, words in [("Kim", "The link for Kim"), ("kim", "“kim” is the same person as Kim")]:
        page.get_by_label("Invite by name").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator("#invitation")).to_contain_text(words)
    guest = visit(new_page(), page.get_by_label("The link for Kim").input_value())

    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/revoke", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Revoke the links of Kim").click()
    expect(page.get_by_role("alert")).to_contain_text("The link of Kim is still live")
    page.get_by_role("button", name="Revoke the links of Kim").click()
    expect(page.locator("#invitation")).to_contain_text("no longer work")
    press(guest, "1")
    expect(guest.get_by_role("alert")).to_contain_text("revoked")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_the_dashboard_is_accessible_and_fits_the_screen(busy, new_page, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 740}, bypass_csp=True)
    busy.project.state_cues({"decline": {"income": "high", "debt": "high"}}, "Ann")
    busy.project.state_cues({"decline": {"income": "low"}}, "Cy")
    dashboard(page, busy)
    found = Axe().run(page).response["violations"]
    assert not [v for v in found if v["impact"] in ("serious", "critical")]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_markup_stays_text_and_every_class_has_its_own_colour(serve, page):
    classes = [MARKUP, "no", "__proto__", *"abcdefghijk"]
    table = {MARKUP: [MARKUP, "plain"] * 10, "x": range(20), "known": [MARKUP, "no"] + [None] * 18}
    guide = Guide(title=MARKUP, guidelines=MARKUP, units={"x": MARKUP})
    served = serve(table, classes, hiding="none", guide=guide, truth_column="known", holdout=1.0)
    for _ in range(14):
        card = served.project.ask(annotator=MARKUP)
        label = MARKUP if card.shown[MARKUP] == MARKUP else "no"
        served.project.tell(card, label, annotator=MARKUP, note=MARKUP)
    opine(served.project, "Bo", [card.row], ["a"])
    dashboard(page, served)
    for part in ("people", "audit", "points", "notes", "latest", "scores", "review"):
        expect(page.locator(f"#{part}")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    keys = page.locator("#overview .key")
    colours = keys.evaluate_all("keys => keys.map((key) => getComputedStyle(key).backgroundColor)")
    assert len(set(colours) - {"rgba(0, 0, 0, 0)"}) == 14
    page.get_by_label("Points toward").select_option(MARKUP)
    expect(page.locator("#points .toward").first).to_have_css("background-color", colours[0])


@pytest.mark.parametrize("width", [360, 820])
def test_charts_and_tables_can_be_read_on_a_small_screen(busy, new_page, width):
    page = dashboard(new_page(viewport={"width": 1200, "height": 740}), busy)
    page.set_viewport_size({"width": width, "height": 740})
    page.wait_for_function("""() => [...document.querySelectorAll("svg text")].every((text) => {
        const [own, all] = [text, text.ownerSVGElement].map((one) => one.getBoundingClientRect());
        const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
        return size >= 12 && own.left >= all.left && own.right <= all.right;
    })""")
    assert page.locator("svg").count() == 3
    parts = page.locator(".pinned nav, :is(#scores, #groups, #impact) :is(.scroll, td)")
    cut = "all => all.filter((one) => one.scrollWidth > one.clientWidth).map((a) => a.innerText)"
    assert parts.evaluate_all(cut) == []
