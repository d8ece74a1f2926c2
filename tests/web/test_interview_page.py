"""The interview in a real browser."""

from datetime import date, timedelta

import polars as pl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cuedrop import Project, Table
from tests.cli.test_label import labelling
from tests.web.driving import (
    all_saved,
    on_bad_network,
    press,
    set_network,
    settle,
    shown_query,
    visit,
)
from tests.web.test_layout import DESKTOP, PHONE, is_in_sight

LOW = {"decline": {"income": "low"}}
MARKUP = "<img src=x onerror=alert(1)>"


def tick(page, attribute, *choices):
    page.get_by_role("checkbox", name=attribute, exact=True).check()
    return choose(page, attribute, *choices)


def choose(page, attribute, *choices):
    """In the attribute's last line, which it gives back."""
    pick = page.get_by_role("group", name=attribute, exact=True).locator(".pick").last
    for choice in choices:
        pick.locator(".chip").filter(has=page.get_by_text(choice, exact=True)).click()
    return pick


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


@pytest.fixture
def served(serve):
    return serve(interview=True)


@pytest.fixture
def mixed():
    rows = range(300)
    columns = {
        "pulse": [None if n % 10 == 0 else 50 + n % 70 for n in rows],
        "seen": [date(2024, 1, 1) + timedelta(n) for n in rows],
        "pain": ["none", "mild", "bad"] * 100,
        "signs": [f"sign{n % 60}; sign{60 + n % 50}" for n in rows],
        MARKUP: [MARKUP, "b"] * 149 + ["rare", "b"],
        "__proto__": [n % 7 for n in rows],
    }
    return Table(columns, kinds={"pain": ["none", "mild", "bad"], "signs": "list"})


def test_from_the_interview_to_a_scored_file_through_a_restart(cli, page, tmp_path):
    data, project = tmp_path / "loans.csv", tmp_path / "loans.cuedrop"
    data.write_text("income,age\n" + "".join(f"{n * 37 % 100},{20 + n % 9}\n" for n in range(100)))
    (tmp_path / "new.csv").write_text("income,age\n5,24\n95,24\n")

    def scored():
        cli("predict", project, tmp_path / "new.csv", "--out", tmp_path / "scored.csv")
        return pl.read_csv(tmp_path / "scored.csv")["prediction"].to_list()

    with labelling(data, "--classes", "approve,decline", "--always-show", "income", "--port", 0):
        visit(page, cli("invite", project, "Ann").out.strip())
        tick(page, "income", "low", "decline").get_by_label("below").fill("50")
    click(page, "Save and start")
    expect(page.get_by_role("status")).to_have_text("Waiting to be sent: your cues.")
    with labelling(project):
        all_saved(page)
        assert scored() == ["decline", "approve"]
        visit(page, page.url)
        for _ in range(6):
            press(page, "1" if int(page.locator("#attributes dd").first.inner_text()) > 50 else "2")
        all_saved(page)
    assert scored() == ["decline", "approve"]
    with Project.open(project) as opened:
        assert opened.statements == {"Ann": {"decline": {"income": {"below": 50}}}}
        assert len(opened.labels()) == 6


def test_it_comes_after_consent_and_before_practice_and_a_skip_is_remembered(serve, new_page):
    served = serve(interview=True, consent="Do you agree?", practice=1)
    page = visit(new_page(), served.link("Ann"))
    assert "income" not in page.content()
    click(page, "I agree")
    tick(page, "income", "low", "decline")
    assert served.project.labels(every_query=True).is_empty()
    click(page, "Skip this step")
    assert served.project.statements == {"Ann": {}}
    for window in (page, new_page()):
        expect(visit(window, served.link("Ann")).get_by_text("Practice row 1 of 1")).to_be_visible()


def test_a_draft_and_then_the_statement_wait_offline_through_reloads(served, page):
    visit(on_bad_network(page), served.link("Ann"))
    tick(page, "home", "rent", "decline")
    tick(page, "income", "low")
    visit(page, page.url)
    page.context.set_offline(True)
    choose(page, "income", "decline")
    click(page, "Save and start")
    expect(page.get_by_role("alert")).to_contain_text("Your work is kept in this browser")
    click(page, "Your cues")
    tick(page, "debt", "high", "decline")
    click(page, "Save")
    set_network(page, down=["cues"])
    page.context.set_offline(False)
    visit(page, page.url)
    expect(page.locator("#interview")).to_be_hidden()
    assert served.project.statements == {}
    set_network(page)
    all_saved(page)
    expect(page.locator("#card")).to_be_visible()
    assert served.project.statements == {
        "Ann": {"decline": {"home": ["rent"], "income": "low", "debt": "high"}}
    }


def test_by_keyboard_alone(serve, page, loans):
    served = serve(loans | {f"extra {n}": loans["debt"] for n in range(5)}, interview=True)
    visit(page, served.link("Ann"))
    press(
        page, "/", *"inc", "Enter", "Space", "Tab", "ArrowRight", "Tab", *"12", "Tab", "ArrowRight"
    )
    press(
        page,
        "Shift+Tab",
        "Shift+Tab",
        "/",
        *"home",
        "Enter",
        "Space",
        "Tab",
        "Space",
        "Control+Enter",
    )
    expect(page.get_by_text("Choose the answer that this points to.")).to_be_visible()
    press(page, "Tab", "Tab", "Space", "Control+Enter")
    commoner = max(["own", "rent"], key=loans["home"].count)
    said = {"decline": {"income": {"below": 12}}, "approve": {"home": [commoner]}}
    assert served.project.statements == {"Ann": said}
    press(page, "Shift+Tab", "Shift+Tab", "Enter")
    expect(page.locator("#interview")).to_be_focused()
    press(page, "1", "s", "Escape", "Enter", "2")
    assert served.project.labels(every_query=True)["label"].to_list() == ["decline", None]


def test_on_a_phone_with_sixty_columns(serve, new_page):
    table = {
        f"a_rather_long_measure_{n}": [row * (n + 3) % 67 for row in range(90)] for n in range(60)
    }
    served = serve(table, interview=True)
    page = visit(new_page(viewport=PHONE, has_touch=True), served.link("Ann"))
    search, save = page.get_by_role("searchbox"), page.get_by_role("button", name="Save and start")
    tick(page, "a_rather_long_measure_40", "either extreme")
    assert (is_in_sight(search), is_in_sight(save)) == (True, True)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    search.fill("Measure 57")
    expect(page.get_by_role("checkbox")).to_have_count(1)
    assert is_in_sight(page.get_by_role("checkbox"))
    tick(page, "a_rather_long_measure_57", "high", "approve")
    click(page, "Save and start")
    assert is_in_sight(page.get_by_text("Choose the answer that this points to."))
    choose(page, "a_rather_long_measure_40", "decline")
    click(page, "Save and start")
    assert served.project.statements["Ann"] == {
        "decline": {"a_rather_long_measure_40": "extreme"},
        "approve": {"a_rather_long_measure_57": "high"},
    }


def test_every_kind_of_direction_with_three_classes(serve, page, mixed):
    served = serve(mixed, ["home", "ward", "urgent"], interview=True)
    visit(page, served.link("Ann"))
    pulse = tick(page, "pulse", "in a range", "home")
    pulse.get_by_label("above").fill("90")
    pulse.get_by_label("below").fill("60")
    click(page, "Save and start")
    expect(pulse).to_contain_text("The first limit must be lower than the second.")
    pulse.get_by_label("above").fill("55.5")
    page.get_by_role("button", name="Other values").click()
    choose(page, "pulse", "missing", "home")
    click(page, "Save and start")
    expect(page.get_by_text("Only one line can point to “home”.")).to_be_visible()
    choose(page, "pulse", "ward")
    tick(page, "seen", "early", "ward").get_by_label("before").fill("2024-03-01")
    tick(page, "pain", "high", "urgent").get_by_role("combobox").select_option("mild")
    tick(page, "signs", "urgent").get_by_role("searchbox").fill("SIGN59")
    choose(page, "signs", "sign59")
    tick(page, MARKUP, MARKUP, "home")
    assert page.locator("img").count() == 0
    click(page, "Save and start")
    assert served.project.statements["Ann"] == {
        "home": {"pulse": {"above": 55.5, "below": 60}, MARKUP: [MARKUP]},
        "ward": {"pulse": "missing", "seen": {"below": "2024-03-01"}},
        "urgent": {"pain": {"above": "mild"}, "signs": ["sign59"]},
    }


def test_a_statement_from_python_survives_being_saved_or_cancelled_on_the_page(serve, page, mixed):
    served = serve(mixed, ["home", "ward", "urgent"], interview=True)
    cues = {
        "home": {"pulse": {"above": 0}, "pain": ["none", "mild"], "__proto__": "missing"},
        "ward": {
            "seen": {"above": "2024-02-01T10:30:00", "below": "2024-05-01"},
            "pulse": "extreme",
        },
        "urgent": {
            "pulse": {"below": 1e-7, "above": 110},
            "pain": {"above": "mild", "below": "none"},
            MARKUP: ["rare"],
            "signs": ["sign59"],
        },
    }
    served.project.state_cues(cues, "Ann")
    row = shown_query(visit(page, served.link("Ann")))
    click(page, "Your cues")
    page.get_by_role("checkbox", name="pulse", exact=True).uncheck()
    click(page, "Cancel")
    assert served.project.statements == {"Ann": cues}
    click(page, "Your cues")
    tick(page, "seen")
    page.get_by_role("group", name="seen").get_by_role("button", name="Other values").click()
    choose(page, "seen", "late", "urgent")
    click(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Saved your cues.")
    cues["urgent"]["seen"] = "high"
    assert (served.project.statements, shown_query(page)) == ({"Ann": cues}, row)


def test_cues_from_another_window_are_not_overwritten_unseen(served, new_page):
    first, skipping, late = (visit(new_page(), served.link("Ann")) for _ in range(3))
    tick(first, "income", "low", "decline")
    click(first, "Save and start")
    click(skipping, "Skip this step")
    tick(late, "debt", "high", "decline")
    click(late, "Save and start")
    expect(late.get_by_role("alert")).to_contain_text("Not saved: your cues.")
    assert served.project.statements == {"Ann": LOW}
    click(late, "Open these cues")
    click(late, "Save")
    assert served.project.statements == {"Ann": {"decline": {"debt": "high"}}}


def test_someone_with_answers_goes_on_and_the_owner_can_switch_it_off(served, page):
    served.project.tell(served.project.ask(annotator="Ann"), "approve", annotator="Ann")
    expect(visit(page, served.link("Ann")).locator("#card")).to_be_visible()
    served.project.configure(interview=False)
    click(page, "Your cues")
    expect(page.get_by_role("status")).to_have_text("The owner has switched the interview off.")
    expect(page.locator("#card")).to_be_visible()
    expect(page.get_by_role("button", name="Your cues")).to_be_hidden()


@pytest.mark.parametrize(("scheme", "screen"), [("light", DESKTOP), ("dark", PHONE)])
def test_it_is_accessible(serve, new_page, mixed, scheme, screen):
    page = new_page(color_scheme=scheme, viewport=screen, bypass_csp=True)
    visit(page, serve(mixed, interview=True).link("Ann"))
    tick(page, "pain", "high", "decline")
    tick(page, "signs")
    click(page, "Save and start")
    found = Axe().run(page).response["violations"]
    assert not [v for v in found if v["impact"] in ("serious", "critical")]
