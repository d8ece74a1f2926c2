"""The labelling page in a real browser, on a good connection."""

import re
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from cuedrop.projects import Guide
from cuedrop.projects.record import clock
from tests.web.driving import exported, press, settle, shown_query, values, visit, write_note

MARKUP = "<img src=x onerror=alert(1)>"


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


@pytest.mark.parametrize(
    ("classes", "keys"),
    [(["0", "1"], "01"), (["unsure", "2", "1"], "321"), (["0 none", "1 mild", "10"], "012")],
)
def test_a_class_named_by_a_digit_has_that_key(serve, page, classes, keys):
    served = serve(classes=classes)
    press(visit(page, served.link("Ann")), *keys)
    assert labels(served) == classes


def test_a_letter_that_names_a_class_is_not_the_key_of_another(serve, page):
    served = serve(classes=list("ABCDEFGHIJKL"))
    press(visit(page, served.link("Ann")), "a", "1", "k")
    assert labels(served) == ["A", "K"]


@pytest.mark.parametrize("reloads", [False, True])
def test_undo_after_a_change_brings_back_the_earlier_answer(serve, page, reloads):
    served = serve()
    press(visit(page, served.link("Ann")), "1", "h", "Enter", "2")
    if reloads:
        visit(page, page.url)
    press(page, "u")
    assert labels(served) == ["approve"]
    press(page, "u")
    assert labels(served) == []


def test_an_undone_row_comes_back_after_a_reload_though_the_budget_was_lowered(serve, page):
    served = serve(budget=5)
    press(visit(page, served.link("Ann")), "1", "1")
    served.project.configure(budget=1)
    press(page, "u")
    press(visit(page, page.url), "2")
    expect(page.get_by_text("All done")).to_be_visible()
    assert labels(served) == ["approve", "decline"]


def test_looking_at_a_skipped_row_leaves_it_skipped(serve, page):
    served = serve()
    press(visit(page, served.link("Ann")), "s", "h", "Enter")
    assert shown_query(page) == 1
    press(page, "Escape")
    assert exported(served, "status", every_query=True) == [("skipped",), ("pending",)]
    press(page, "h", "Enter", "2")
    assert labels(served) == ["decline"]
    press(page, "u")
    assert exported(served, "status", every_query=True) == [("skipped",), ("pending",)]


def test_the_history_gives_each_row_a_number_a_time_and_a_mark_for_its_note(serve, page):
    served = serve()
    served.project.ask(annotator="Bo")
    write_note(visit(page, served.link("Ann")), "odd")
    press(page, "Escape", "1", "s", "h")
    expect(page.get_by_role("listitem")).to_have_text(
        [re.compile(r"Row 2 \(skipped\) .*\d:\d\d"), re.compile(r"Row 1 approve note .*\d:\d\d")]
    )


def test_it_is_not_all_done_while_another_holds_the_last_row(serve, page):
    served = serve({"x": [1, 2], "y": [4, 3]})
    held = served.project.ask(annotator="Bo")
    press(visit(page, served.link("Ann")), "1")
    expect(page.get_by_text("The last row is with other people")).to_be_visible()
    assert page.get_by_text("All done").count() == 0
    served.project.skip(held, annotator="Bo")
    expect(page.get_by_role("heading", name="How would you judge")).to_be_visible()
    settle(page)
    press(page, "2")
    expect(page.get_by_text("All done")).to_be_visible()
    write_note(page, "unsure")  # There is no row, and these keys must not undo or skip.
    press(page, "Escape")
    assert exported(served, "label", "note") == [("approve", None), ("decline", "unsure")]


def test_an_owner_who_tries_an_invitation_is_shown_the_way_back(serve, page):
    served = serve()
    visit(page, served.link("owner"))
    press(visit(page, served.link("Ann")), "1")
    page.get_by_role("link", name="Back to the dashboard").click()
    page.get_by_role("link", name="Label rows yourself").click()
    settle(page)
    press(page, "2")
    assert exported(served, "annotator", "label") == [("owner", "decline"), ("Ann", "approve")]
    visit(page, served.server.address).get_by_role("button", name="Sign the owner out").click()
    expect(page.get_by_role("link", name="Back to the dashboard")).to_be_hidden()
    assert page.goto(f"{served.server.address}/dashboard").status == 403


def test_a_study_begins_with_consent_and_practice_and_asks_how_sure(serve, page):
    served = serve(consent=f"We time you. {MARKUP}", practice=1, confidence=True, budget=2)
    refusal = served.client("Ann").post("/api/ask")
    assert (refusal.status_code, refusal.json()["code"]) == (409, "consent")
    press(visit(page, served.link("Ann")), "1", "Enter")
    expect(page.get_by_text(f"We time you. {MARKUP}")).to_be_visible()
    page.get_by_role("button", name="I agree").click()
    expect(page.get_by_text("Practice row 1 of 1")).to_be_visible()
    settle(page)
    press(page, "1", "5")
    expect(page.get_by_text("Practice row")).to_be_hidden()
    press(page, "2", "4", "1", "Escape")
    expect(page.get_by_text("All done")).to_be_visible()
    assert exported(served, "label", "confidence") == [("decline", 4), ("approve", None)]


def test_a_row_that_was_revealed_and_abandoned_comes_back_revealed(serve, page, monkeypatch):
    served = serve({f"x{n}": [1, n + 2] for n in range(8)})
    press(visit(page, served.link("Ann")), "1")
    assert "hidden" in values(page)
    press(page, "m")
    seen = values(page)
    later = clock.now() + timedelta(hours=1)
    monkeypatch.setattr(clock, "now", lambda: later)
    served.project.skip(served.project.ask(annotator="Bo"), annotator="Bo")
    assert values(visit(page, page.url)) == seen
    press(page, "2")
    assert exported(served, "query_id", "revealed", "hidden")[-1] == (4, True, "[]")


def test_a_name_spelled_another_way_is_the_same_person(serve, page):
    served = serve()
    link = served.link("kim")
    served.project.tell(served.project.ask(annotator="Kim"), "decline", annotator="Kim")
    press(visit(page, link), "1")
    expect(page.locator("#count")).to_have_text("2 answered")
    assert len(set(exported(served, "annotator"))) == 1


def test_a_finished_page_goes_on_after_new_rows_or_a_higher_budget(serve, page):
    served = serve({"x": [1, 2], "y": [4, 3]}, budget=1, hiding="none")
    press(visit(page, served.link("Ann")), "1")
    for reason, change in [
        ("All 1 answers", lambda: served.project.configure(budget=5)),
        ("No row is left", lambda: served.project.add_rows({"x": [3], "y": [5]})),
    ]:
        expect(page.get_by_text(reason)).to_be_visible()
        change()
        expect(page.get_by_role("heading", name="How would you judge")).to_be_visible()
        settle(page)
        press(page, "2")
    expect(page.locator("#count")).to_have_text("3 of 5")


def test_undoing_a_skip_and_an_answer_does_not_get_past_the_budget(serve, page):
    served = serve(budget=2)
    press(visit(page, served.link("Ann")), "1", "s", "1", "u", "u", "2", "2")
    expect(page.locator("#count")).to_have_text("2 of 2")
    expect(page.get_by_text("All done")).to_be_visible()
    found = exported(served, "status", every_query=True)
    assert found == [("answered",), ("answered",), ("released",)]


@pytest.mark.parametrize(("first", "stands"), [("1", "approve"), ("s", None)])
def test_what_was_undone_stays_undone_in_another_browser(serve, page, new_page, first, stands):
    served = serve()
    press(visit(page, served.link("Ann")), first, "1", "h", "Tab", "Enter", "2", "u")
    press(visit(new_page(), served.link("Ann")), "u")
    assert exported(served, "label", every_query=True)[:2] == [(stands,), (None,)]


def test_after_a_reload_undo_goes_back_through_every_change_and_its_rating(serve, page):
    served = serve(classes=["a", "b", "c"], confidence=True)
    card = served.project.tell(served.project.ask(), "a", confidence=4)
    served.project.revise(card, "b")
    served.project.revise(card, "c")
    visit(page, served.link("owner"))
    for left in [[("b", None)], [("a", 4)], []]:
        press(page, "u")
        assert exported(served, "label", "confidence") == left


def test_the_history_follows_what_was_done_elsewhere(serve, page):
    served = serve()
    project = served.project
    press(visit(page, served.link("Ann")), "1")
    project.tell(2, "decline", annotator="Ann")  # It is the row on screen.
    for _ in range(31):
        project.tell(project.ask(annotator="Ann"), "approve", annotator="Ann")
    project.retract(1, annotator="Ann")
    press(page, "h")
    page.get_by_role("button", name="Show earlier ones").click()
    expect(page.locator("#history-list .number")).to_have_text(
        [f"Row {number}" for number in range(33, 1, -1)]
    )
    expect(page.get_by_role("listitem").last).to_contain_text("decline")
    expect(page.locator("#count")).to_have_text("32 answered")


def test_a_note_that_is_too_long_says_how_much_did_not_fit(serve, page):
    write_note(visit(page, serve().link("Ann")), "see: ")
    page.keyboard.insert_text("x" * 12_000)
    expect(page.get_by_text("The last 2,005 of what you added did not fit")).to_be_visible()
    page.keyboard.press("Backspace")
    expect(page.get_by_text("did not fit")).to_be_hidden()


def test_the_keys_work_on_a_cyrillic_and_a_french_layout(serve, page):
    served = serve()
    visit(page, served.link("Ann"))
    for key, code in [("ы", "KeyS"), ("г", "KeyU"), ("ь", "KeyM"), ("é", "Digit2")]:
        page.dispatch_event("body", "keydown", {"key": key, "code": code})
        settle(page)
    assert exported(served, "query_id", "label", "revealed") == [(1, "decline", True)]


def test_no_key_gets_past_a_new_consent_text(serve, page):
    served = serve(consent="We time you.")
    served.project.consent(annotator="Ann")
    press(visit(page, served.link("Ann")), "1")
    served.project.configure(consent="We publish your answers.")
    press(page, "1")
    for _ in range(2):
        for key in "uhn":
            press(page, key)
            expect(page.get_by_role("button", name="I agree")).to_be_visible()
            expect(page.get_by_role("dialog")).to_be_hidden()
        visit(page, page.url)
    assert labels(served) == ["approve"] * 2
    page.get_by_role("button", name="I agree").click()
    settle(page)
    press(page, "u")
    assert labels(served) == ["approve"]


def test_a_reload_keeps_asking_for_a_rating_until_it_is_given_or_declined(serve, page):
    served = serve(confidence=True)
    press(visit(page, served.link("Ann")), "1")
    expect(visit(page, page.url).get_by_text("How sure are you?")).to_be_visible()
    press(page, "4", "2", "Escape")
    expect(visit(page, page.url).get_by_text("How sure are you?")).to_be_hidden()
    assert exported(served, "label", "confidence") == [("approve", 4), ("decline", None)]
