"""A whole small trial in a real browser."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from cuedrop import Project
from cuedrop.web import Server
from tests.web.driving import press, visit

MIDDLE_INCOME = 70_000_100


def answer(pages, times):
    """Go by the income where it is shown."""
    for page in pages * times:
        incomes = [
            int(text)
            for text in page.locator("#attributes dd").all_inner_texts()
            if text.startswith("7000")
        ]
        press(page, "1" if incomes and incomes[0] >= MIDDLE_INCOME else "2")


def test_a_trial_runs_through_a_restart_to_its_report(serve, new_page, loans):
    outcomes = ["approve" if income >= MIDDLE_INCOME else "decline" for income in loans["income"]]
    plan = {"trial": ["none", "rotate"], "trial_answers": 16, "holdout": 1.0}
    served = serve({**loans, "repaid": outcomes[:80] + [None] * 120}, truth_column="repaid", **plan)
    people = [visit(new_page(), served.link(name)) for name in ("Ann", "Bo")]
    replies = []
    people[0].on(
        "requestfinished", lambda r: "/api/" in r.url and replies.append(r.response().text())
    )
    answer(people, 4)
    assert served.client("Ann").get("/api/owner/trial").status_code == 403

    owner = new_page()
    owner.goto(served.link("owner"))
    owner.goto(f"{served.server.address}/dashboard")
    section = owner.get_by_role("region", name="The trial: none against rotate")
    expect(section).to_contain_text("8 of its 16 answers")
    expect(section.get_by_role("table")).to_have_count(0)
    owner.goto("about:blank")

    served.server.close()
    served.project.close()
    port = urlsplit(served.server.address).port
    with Project.open(served.project.path) as project, Server(port=port) as server:
        server.start(project)
        answer(people, 4)
        result = project.trial()
        assert [(arm.answers, arm.people) for arm in result.arms] == [(8, 2), (8, 2)]
        assert len(replies) >= 8
        assert not any(word in reply for reply in replies for word in ("rotate", '"arm"', "chance"))

        owner.goto(f"{server.address}/dashboard")
        expect(section.locator("p")).to_contain_text(result.sentences)
        with owner.expect_download() as download:
            section.get_by_role("button", name="Download the trial's report").click()
        assert download.value.path().read_text("utf-8") == result.to_html()
        section.get_by_role("button", name="Go on with none").click()
        expect(section).to_contain_text("Going on with none")
        assert project.settings.hiding == "none"


def test_the_panel_shows_the_interview_alone_and_which_arm_is_in_use(serve, new_page, loans):
    outcomes = ["approve" if income >= MIDDLE_INCOME else "decline" for income in loans["income"]]
    plan = {"trial": ["adaptive", "adaptive+interview"], "trial_answers": 8, "holdout": 1.0}
    data = {**loans, "repaid": outcomes[:80] + [None] * 120}
    served = serve(data, truth_column="repaid", hiding="adaptive", interview=True, **plan)
    project = served.project
    project.state_cues({"approve": {"income": "high"}}, annotator="Ann")
    for _ in range(8):
        card = project.ask(annotator="Ann")
        project.tell(card, outcomes[card.row], annotator="Ann")

    owner = new_page()
    owner.goto(served.link("owner"))
    owner.goto(f"{served.server.address}/dashboard")
    section = owner.get_by_role("region", name="The trial")
    expect(section.get_by_role("row", name="The interview alone")).to_contain_text("100.0")
    expect(section.locator("svg path")).to_have_count(1)
    red, green, blue = section.locator("svg path").evaluate(
        "line => getComputedStyle(line).stroke.match(/\\d+/g).map(Number)"
    )
    assert max(red, green, blue) - min(red, green, blue) < 40  # A colour would be an arm's.
    expect(section).to_contain_text("Going on with adaptive+interview")
    section.get_by_role("button", name="Go on with adaptive", exact=True).click()
    expect(section.get_by_role("button", name="Go on with adaptive+interview")).to_be_visible()


def test_a_stuck_trial_says_what_it_needs_and_can_be_abandoned(serve, page, loans):
    outcomes = ["approve" if income >= MIDDLE_INCOME else "decline" for income in loans["income"]]
    plan = {"trial": ["none", "rotate"], "trial_answers": 16, "holdout": 1.0, "budget": 4}
    served = serve({**loans, "repaid": outcomes[:80] + [None] * 120}, truth_column="repaid", **plan)
    project = served.project
    for _ in range(4):
        project.tell(project.ask(annotator="Ann"), "approve", annotator="Ann")
    assert served.client("Ann").post("/api/owner/trial/abandon", json={}).status_code == 403

    page.goto(served.link("owner"))
    page.goto(f"{served.server.address}/dashboard")
    section = page.get_by_role("region", name="The trial")
    expect(section.locator(".notice")).to_contain_text("3 more people, or a higher --budget")
    expect(page.locator("#stopping")).to_contain_text("trial")
    page.once("dialog", lambda dialog: dialog.dismiss())
    section.get_by_role("button", name="Abandon the trial").click()
    assert project.in_trial

    page.once("dialog", lambda dialog: dialog.accept())
    section.get_by_role("button", name="Abandon the trial").click()
    expect(section).to_contain_text("abandoned with 4 of its 16 answers")
    expect(section.locator("button, table, svg, .notice")).to_have_count(0)
    expect(page.locator("#stopping")).not_to_contain_text("trial")
    assert not project.in_trial
