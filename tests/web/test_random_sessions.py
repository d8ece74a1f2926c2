"""Seeded random keys, delays, outages and reloads in two tabs, checked against the export.

The page promises something whenever a key changes what it says of the row on screen. In the end,
each row's latest promise must be in the export, unless the page has said that it was not saved.
Set CUEDROP_SESSIONS to try more seeds.
"""

import os
import random
import re
from pathlib import Path

import pytest

from tests.web.driving import all_saved, exported, on_bad_network, set_network, visit

CLASS_KEYS = {"1": "approve", "2": "decline", "3": "refer"}
CHANGES = ["tell", "revise", "retract", "skip", "note"]
NETWORKS = [
    *[{}] * 3,
    {"delay": 30},
    {"delay": 150},
    {"down": [*CHANGES, "ask", "reveal", "history", "query"]},
    {"down": CHANGES},
    {"deaf": CHANGES},
    {"stalled": CHANGES},
]
STEPS = 50


def promise(heading):
    """What the export should say of a row that has this heading."""
    if answered := re.match("You answered “(.*)”", heading):
        return "answered", answered[1]
    return ("skipped" if heading.startswith("You skipped") else "pending"), None


class Person:
    def __init__(self, tabs, rng):
        self.tabs, self.rng = tabs, rng
        self.tab = tabs[0]
        self.promised = {}  # by query, the latest last
        self.notes = {}  # the query of each word written

    def act(self):
        weights = {
            self.answer: 10,
            self.answer_twice: 2,
            self.skip: 2,
            self.undo: 3,
            self.write_note: 3,
            self.reveal: 1,
            self.look_back: 3,
            self.change_network: 3,
            self.change_tab: 3,
            self.reload: 1,
        }
        self.rng.choices(list(weights), list(weights.values()))[0]()
        self.tab.wait_for_timeout(self.rng.choice([0, 0, 50, 350]))

    def press(self, key):
        self.tab.keyboard.press(key)
        return self.tab.evaluate("window.witnessed")

    def decide(self, key, outcome):
        seen = self.press(key)
        before, after = seen["before"], seen["after"]
        assert after["query"] == before["query"]
        if after["heading"] != before["heading"]:
            assert promise(after["heading"]) == outcome
            self.promised.setdefault(after["query"], []).append(outcome)
        return seen

    def answer(self):
        key = self.rng.choice(list(CLASS_KEYS))
        return self.decide(key, ("answered", CLASS_KEYS[key]))

    def answer_twice(self):
        first, second = self.answer(), self.answer()
        was_taken = [
            seen["before"]["heading"] != seen["after"]["heading"] for seen in (first, second)
        ]
        if all(was_taken):
            assert second["before"]["seenFor"] > 200

    def skip(self):
        self.decide("s", ("skipped", None))

    def undo(self):
        seen = self.press("u")
        before, after = seen["before"], seen["after"]
        if (before["query"], before["heading"]) != (after["query"], after["heading"]):
            self.promised.setdefault(after["query"], []).append(promise(after["heading"]))

    def reveal(self):
        seen = self.press("m")
        if promise(seen["before"]["heading"]) != promise(seen["after"]["heading"]):
            self.promised[seen["after"]["query"]].append(("pending", None))

    def write_note(self):
        if not (seen := self.press("n"))["isWriting"]:
            return
        word = (
            f"<us1 {len(self.notes)}>"  # Outside the note, these keys would undo, skip and answer.
        )
        self.tab.keyboard.press("Control+End")
        self.tab.keyboard.type(word, delay=self.rng.choice([0, 40]))
        self.notes[word] = seen["after"]["query"]
        self.rng.choice([lambda: self.press("Escape")] * 4 + [self.reload])()

    def look_back(self):
        self.press("h")
        for _ in range(self.rng.randrange(3)):
            self.press("Tab")
        self.press("Enter")
        if self.tab.get_by_role("dialog").is_visible():
            self.press("Escape")
        self.rng.choice([self.answer, self.write_note, lambda: self.press("Escape")])()

    def change_network(self):
        set_network(self.tab, **self.rng.choice(NETWORKS))

    def change_tab(self):
        self.tab = self.tabs[self.tab is self.tabs[0]]

    def reload(self):
        self.tab.reload()
        self.tab.locator("#who:not(:empty)").wait_for()


@pytest.mark.parametrize("seed", range(int(os.environ.get("CUEDROP_SESSIONS", 2))))
def test_no_answer_or_note_is_lost_invented_or_misdirected(serve, page, seed):
    served = serve(classes=list(CLASS_KEYS.values()))
    on_bad_network(page).context.add_init_script(path=Path(__file__).with_name("witness.js"))
    link = served.link("Ann")
    person = Person([visit(page, link), visit(page.context.new_page(), link)], random.Random(seed))
    for _ in range(STEPS):
        person.act()
    for tab in person.tabs:
        set_network(tab)
    for tab in person.tabs:
        all_saved(tab)

    # Ann is alone, so the page's row numbers are the queries' ids.
    notices = visit(page, page.url).get_by_role("alert").inner_text()
    refused = re.findall(r"Not saved: your (?:answer|change|skip|undo).*? row (\d+)", notices)
    saved = exported(served, "query_id", "status", "label", "note", every_query=True)
    assert person.promised
    for query, status, label, note in saved:
        promises = [("pending", None), *person.promised.get(query, [])]
        assert (status, label) in (promises if str(query) in refused else promises[-1:]), query
        assert all(person.notes[word] == query for word in re.findall("<.*?>", note or ""))
    kept = notices + "".join(note or "" for *_, note in saved)
    assert not [word for word in person.notes if word not in kept]
