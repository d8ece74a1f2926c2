"""The scorecard, reasons, striking and adverse impact, on the dashboard and by its routes."""

from hashlib import sha256

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuedrop.projects.analysis.insights import Analyst


@pytest.fixture
def hiring(serve, applicants):
    served = serve(
        applicants.drop("said"), ["reject", "hire"], protected=["sex"], model="annotator-aware"
    )
    answers = applicants.select(Rae="said").with_row_index("row")
    served.project.import_answers(answers[:180], label="Rae")
    longest = answers["row"][applicants["gap"][:180].arg_max()]
    served.project.import_answers({"row": [longest], "Bo": ["hire"]}, label="Bo")
    return served


def dashboard(page, served):
    page.goto(f"{served.server.address}/dashboard?token={served.token('owner')}")
    expect(page.locator("#points")).not_to_be_empty()
    return page


def test_an_unfair_cue_is_found_struck_and_restored(hiring, page):
    project, notice = hiring.project, dashboard(page, hiring).locator("#impact-warning")
    expect(notice).to_contain_text(
        "misses the four-fifths mark. The difference comes above all through gap"
    )
    expect(notice).to_be_in_viewport()
    expect(page.locator("#impact tr", has_text="missed").first.locator("th")).to_have_text("f")
    expect(page.locator("#impact")).to_contain_text("no legal finding")
    chart, line = (
        page.locator("#points article[data-key=gap]"),
        project.scorecard().row(-1, named=True),
    )
    expect(chart).to_contain_text(f"{line['value']}{line['points']:+.2f} ±{line['doubt']:.2f}")
    expect(chart).to_contain_text("Source: 181 answers of")

    page.locator("#audit [data-key=Rae]").get_by_role("button", name="Strike gap").click()
    expect(chart).to_contain_text("It gives no points")
    expect(notice).not_to_contain_text("the model gives")
    assert project.settings.struck == ("gap",)
    page.locator("#points").get_by_role("button", name="Strike skill").click()
    expect(page.get_by_role("alert")).to_contain_text("Leave the model at least one")
    chart.get_by_role("button", name="Restore gap").click()
    expect(notice).to_contain_text("the model gives")
    assert project.settings.struck == ()


def test_the_owner_chooses_the_favourable_class(hiring, page):
    choice = dashboard(page, hiring).get_by_label("The favourable class")
    expect(choice).to_have_value("hire")
    choice.select_option("reject")
    page.get_by_role("button", name="Save the class").click()
    expect(page.locator("#impact thead").first).to_contain_text("Given “reject”")
    assert hiring.project.settings.favourable == "reject"


def test_review_cards_give_reasons_or_say_that_there_are_none(hiring, page, applicants):
    longest = applicants["gap"][:180].max()
    reasons = dashboard(page, hiring).locator("#review .reasons")
    expect(reasons).to_contain_text(f"for “reject”: gap {longest:g} is very high")
    hiring.project.configure(model="boosting")
    expect(reasons).to_contain_text("gives no reasons")
    expect(page.locator("#points")).to_contain_text("has no scorecard")
    expect(page.locator("button.strike")).to_have_count(0)


def test_the_downloaded_card_names_the_downloaded_model(hiring, page):
    def downloaded(name):
        with page.expect_download() as download:
            page.get_by_role("button", name=name, exact=True).click()
        return download.value.path().read_bytes()

    dashboard(page, hiring).get_by_label("SQL for").select_option("SQLite")
    assert sha256(downloaded("Model")).hexdigest().encode() in downloaded("Card")
    assert downloaded("Scorecard").splitlines()[1].startswith(b"(base),")
    query, owner = downloaded("SQL"), hiring.client("owner")
    assert query == owner.get("/api/owner/export/model.sql?dialect=sqlite").content
    for dialect in page.locator("#dialect option").evaluate_all("all => all.map((o) => o.value)"):
        assert "SELECT" in owner.get(f"/api/owner/export/model.sql?dialect={dialect}").text


def test_each_of_three_classes_has_its_charts(serve, page):
    served = serve({"x": list(range(90)), "y": [1, 2, 3] * 30}, ["a", "b", "c"])
    served.project.import_answers({"row": range(90), "Ann": sorted("abc" * 30)}, label="Ann")
    first = dashboard(page, served).locator("#points [data-key=x] .track").first
    expect(first.locator(".toward")).to_be_visible()
    page.get_by_label("Points toward").select_option("c")
    expect(first.locator(".against")).to_be_visible()
    expect(page.locator("#impact-panel")).to_be_hidden()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_the_panels_are_accessible_and_fit_the_screen(hiring, new_page, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 740}, bypass_csp=True)
    found = Axe().run(dashboard(page, hiring)).response["violations"]
    assert not [v for v in found if v["impact"] in ("serious", "critical")]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_an_annotator_gets_no_reasons_and_strikes_nothing(hiring):
    ann = hiring.client("Ann")
    for path in ("review?reasons=true", "insights", "export/card.html", "export/scorecard.csv"):
        assert ann.get(f"/api/owner/{path}").status_code == 403
    assert (
        ann.post("/api/owner/strike", json={"attribute": "gap", "struck": True}).status_code == 403
    )
    asked = ann.post("/api/ask?reasons=true")
    told = ann.post("/api/tell", json={"id": asked.json()["id"], "label": "hire"})
    for reply in (asked, told, ann.get("/api/history"), ann.get("/api/session")):
        assert reply.is_success
        assert not any(word in reply.text for word in ("reason", "prediction", "points", "struck"))


def test_the_disputed_queue_waits_for_no_model(hiring, monkeypatch):
    monkeypatch.delattr(Analyst, "points")
    assert hiring.client("owner").get("/api/owner/review").json()["total"] == 1


def test_only_the_telling_lines_of_a_long_list_are_sent(serve):
    towns = [f"town {chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(60)] * 10
    towns = [*towns, *["Leeds"] * 100, None]
    served = serve({"town": towns, "x": [n % 7 for n in range(701)]})
    said = ["decline" if town == "Leeds" else "approve" for town in towns[500:660]]
    served.project.import_answers({"row": range(500, 660), "Ann": said}, label="Ann")
    (score,) = served.client("owner").get("/api/owner/insights").json()["scorecard"]["scores"]
    chart = score["charts"][0]
    assert (chart["attribute"], len(chart["lines"]), chart["left_out"]) == ("town", 12, 50)
    assert {"Leeds", "(missing)"} <= {line["value"] for line in chart["lines"]}
