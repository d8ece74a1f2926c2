"""The labelling page when the connection is slow or lost, or another window got there first."""

import json
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from cuedrop.projects import StorageFullError
from cuedrop.projects.labelling.desk import Desk
from cuedrop.projects.record import clock
from tests.web.driving import (
    all_saved,
    exported,
    on_bad_network,
    press,
    set_network,
    settle,
    shown_query,
    values,
    visit,
    write_note,
)

OFFLINE = ["tell", "revise", "retract", "skip", "note", "ask", "reveal"]


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def ann(served, page):
    return visit(on_bad_network(page), served.link("Ann"))


def test_a_note_and_a_changed_answer_wait_in_order_through_a_reload(served, ann):
    press(ann, "1", "h", "Enter")
    set_network(ann, down=OFFLINE)
    write_note(ann, "on second thoughts")
    ann.get_by_role("button", name="decline").click()
    expect(ann.get_by_role("alert")).to_contain_text("The connection is lost")
    visit(ann, ann.url)
    waiting = "Waiting to be sent: your note on row 1, your change of row 1 to “decline”."
    expect(ann.get_by_role("status")).to_have_text(waiting)
    expect(ann.get_by_role("heading", name="You answered “decline”")).to_be_visible()
    set_network(ann)
    all_saved(ann)
    assert exported(served, "label", "note") == [("decline", "on second thoughts")]


def test_a_waiting_answer_is_not_called_saved_and_can_be_corrected(served, ann):
    press(ann, "1")
    expect(ann.get_by_role("status")).to_have_text("Saved “approve”.")
    set_network(ann, down=OFFLINE)
    press(ann, "1")
    expect(ann.get_by_role("status")).not_to_contain_text("Saved")
    press(ann, "u", "s", "u", "1")
    ann.get_by_role("button", name="decline").click()
    set_network(ann)
    all_saved(ann)
    assert exported(served, "label") == [("approve",), ("decline",)]


def test_a_row_stays_while_its_note_is_written(served, ann):
    set_network(ann, stalled=["ask"])
    ann.keyboard.press("1")
    write_note(ann, "was 2")
    set_network(ann)
    settle(ann)
    ann.keyboard.type("1 yrs")
    press(ann, "Escape")
    assert exported(served, "status", "note", every_query=True) == [
        ("answered", "was 21 yrs"),
        ("pending", None),
    ]
    assert shown_query(ann) == 2


def test_keys_that_come_before_a_row_can_have_been_read_do_nothing(served, ann):
    ann.evaluate("""() => new MutationObserver(() => {
        if (document.getElementById("card").dataset.query !== "2" || window.hasPressed) return;
        window.hasPressed = true;
        for (const key of "12sm") document.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }).observe(document.body, { subtree: true, attributes: true })""")
    set_network(ann, stalled=["tell"])
    ann.keyboard.type("12s")
    set_network(ann)
    settle(ann)
    assert ann.evaluate("window.hasPressed")
    found = exported(served, "label", "status", "revealed", every_query=True)
    assert found == [("approve", "answered", False), (None, "pending", False)]


def test_a_request_sent_twice_does_not_overturn_what_was_done_in_between(served, ann):
    set_network(ann, deaf=["tell"])
    press(ann, "1")
    served.project.retract(1, annotator="Ann")
    set_network(ann)
    all_saved(ann)
    assert exported(served, "label") == []


def test_two_devices_overwrite_nothing_and_the_person_settles_it(served, ann, new_page):
    phone = visit(new_page(), served.link("Ann"))
    write_note(ann, "older")
    write_note(phone, "newer")
    press(phone, "Escape", "1")
    press(ann, "Escape", "2")
    assert exported(served, "label", "note") == [("approve", "newer")]
    notice = visit(ann, ann.url).get_by_role("alert")
    expect(notice).to_contain_text("Not saved: your answer “decline” to row 1.")
    expect(notice).to_contain_text("“approve” in another window")
    assert not [word for word in ("Query", "Revise") if word in notice.inner_text()]
    for remedy in ("Add this to the note", "Use “decline” instead"):
        ann.get_by_role("button", name=remedy).click()
        settle(ann)
    expect(notice).to_be_empty()
    assert exported(served, "label", "note") == [("decline", "newer\nolder")]


def test_an_answer_in_one_tab_leaves_the_others_note_alone(served, ann):
    other = visit(ann.context.new_page(), ann.url)
    write_note(other, "odd")
    press(other, "Escape")
    press(ann, "2")
    assert exported(served, "label", "note") == [("decline", "odd")]


def test_what_the_first_release_left_in_the_browser_is_sent(served, ann):
    served.project.note(1, "from elsewhere", annotator="Ann")
    key = f"cuedrop unsent {served.project.id} Ann"
    left = json.dumps(["tell", {"id": 1, "label": "decline", "seconds": 4.5, "note": ""}])
    ann.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, left])
    visit(ann, ann.url)
    assert exported(served, "label", "seconds", "note") == [("decline", 4.5, "from elsewhere")]
    assert ann.evaluate("localStorage.length") == 0


def test_a_browser_that_refuses_storage_is_asked_to_stay_open(served, ann):
    ann.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    ann.evaluate("() => { sessionStorage.network = JSON.stringify({ down: ['tell'] }) }")
    press(ann, "2")
    expect(ann.get_by_role("alert")).to_contain_text("Keep this page open")
    ann.evaluate("sessionStorage.clear()")
    all_saved(ann)
    assert exported(served, "label") == [("decline",)]


def test_a_full_disk_is_shown_and_the_answer_goes_in_once_there_is_room(served, ann, monkeypatch):
    def refuse(*_, **__):
        raise StorageFullError("The disk is full.")

    with monkeypatch.context() as patched:
        patched.setattr(Desk, "tell", refuse)
        press(ann, "1")
        expect(ann.get_by_role("alert")).to_contain_text("disk is full")
    all_saved(ann)
    assert exported(served, "label") == [("approve",)]


def test_a_second_link_in_one_browser_takes_no_answer_from_the_first(served, ann):
    visit(ann.context.new_page(), served.link("owner"))
    press(ann, "1")
    expect(ann.get_by_role("alert")).to_contain_text("Open that of Ann again")
    visit(ann, served.link("Ann"))
    assert exported(served, "annotator") == [("Ann",)]


@pytest.mark.parametrize("fault", ["hung", "deaf"])
def test_an_answer_keeps_its_mask_if_the_revealed_values_never_came(served, ann, fault):
    masked, card = values(ann), served.project.card(1, annotator="Ann")
    set_network(ann, **{fault: ["reveal"]}, stalled=["tell"])
    with ann.expect_response("**/api/reveal"):
        ann.keyboard.press("m")
    expect(ann.get_by_role("status")).to_contain_text("Waiting for the hidden values")
    ann.get_by_role("button", name="approve").click()
    expect(ann.get_by_role("status")).to_contain_text("Waiting to be sent")
    set_network(ann, stalled=["ask"])
    expect(ann.locator("#count")).to_have_text("1 answered")
    assert values(ann) == masked
    assert card.hidden
    assert exported(served, "revealed", "hidden") == [(False, json.dumps(card.hidden))]


def test_waiting_work_has_its_own_time_though_the_browsers_clock_is_wrong(
    served, page, monkeypatch
):
    wrong = datetime(2001, 1, 1)
    page.clock.set_fixed_time(wrong)
    visit(on_bad_network(page), served.link("Ann"))
    set_network(page, down=OFFLINE)
    press(page, "1")
    worked = clock.now() + timedelta(minutes=1)
    monkeypatch.setattr(clock, "now", lambda: worked + timedelta(hours=3))
    served.project.ask(annotator="Bo")  # This takes the abandoned row from Ann.
    page.clock.set_fixed_time(wrong + timedelta(hours=3))
    set_network(page)
    all_saved(page)
    assert exported(served, "answered_at") == [(worked.isoformat(timespec="milliseconds"),)]


def test_an_answer_that_comes_after_the_budget_was_lowered_is_refused_in_plain_sight(served, ann):
    press(ann, "1")
    served.project.configure(budget=1)
    press(ann, "2")
    expect(ann.get_by_role("alert")).to_contain_text("Not saved: your answer “decline” to row 2.")
    expect(ann.get_by_role("alert").get_by_role("button")).to_have_text(["Dismiss"])
    expect(ann.get_by_text("All done")).to_be_visible()
    assert exported(served, "label") == [("approve",)]
    served.project.configure(budget=5)
    ann.get_by_role("button", name="Save it now").click()
    expect(ann.get_by_role("alert")).to_be_hidden()
    settle(ann)
    assert exported(served, "label") == [("approve",), ("decline",)]


def test_a_refusal_for_the_budget_holds_nobody_at_a_rating(serve, page):
    served = serve(budget=3, confidence=True)
    press(visit(page, served.link("Ann")), "1", "3")
    served.project.configure(budget=1)
    press(page, "1")
    expect(page.get_by_text("All done")).to_be_visible()


def test_a_row_that_others_have_filled_is_left_and_no_remedy_is_offered(serve, page):
    project = (served := serve(overlap=2)).project
    project.tell(project.ask(annotator="Bo"), "approve", annotator="Bo")
    press(visit(page, served.link("Ann")), "s")
    following = shown_query(page)
    project.tell(project.ask(annotator="Cy"), "approve", annotator="Cy")
    press(page, "u")
    expect(page.get_by_role("alert")).to_contain_text("takes no more answers")
    expect(page.get_by_role("alert").get_by_role("button")).to_have_text(["Dismiss"])
    assert shown_query(page) == following
