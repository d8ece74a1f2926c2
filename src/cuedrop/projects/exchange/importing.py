"""Bringing in opinions: those given before the project began, and exports, corrected or not."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import count

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.learning import Record
from cuedrop.learning.record.question import Origin, Question
from cuedrop.projects.exchange.batches import Arrival, digest_of, given_before
from cuedrop.projects.exchange.matching import Match
from cuedrop.projects.exchange.opinions import Opinion, Stamp, read_opinions
from cuedrop.projects.record.batches import Change
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.record.people import OWNER
from cuedrop.projects.workspace import Workspace
from cuedrop.tables import fold, warn

_WARNINGS = {
    "renamed": "This file's owner is not the one who has already answered here, so {count:,} "
    "answers were added under the name {owner!r}.",
    "stale": "{count:,} of the answers changed after this file was exported, and keep their later "
    "state. To correct them, export the labels again and edit that file.",
    "unchecked": "The file replaced {count:,} earlier answers. Without `asked_at` and "
    "`answered_at`, a correction cannot be told from an old export or from another project's. "
    "The earlier answers are kept under `revisions`.",
    "overruled": "This project has another ruling on {count:,} of the rows, and keeps it.",
}


def import_answers(
    workspace: Workspace, arrival: Arrival, label: str, annotator: str | None, match: Match | None
) -> int:
    """Log those that are new or changed, all or none, and count them."""
    opinions = read_opinions(arrival.table, label, annotator, match, workspace.setup)
    lines = [repr((o.row, fold(o.annotator), o.label, o.hidden, o.stamp)) for o in opinions]
    digest = digest_of(pl.DataFrame({"opinion": lines}))
    with workspace.writing() as (journal, _):
        if earlier := journal.history.batches.given_before(digest):
            journal = journal.rehearsing(journal.history)  # Would it change anything?
        start, owner = journal.position, _name_for_owner(journal.history, opinions)
        doubts, answers = _save(journal, opinions, owner)
        changes = journal.position - start
        if earlier and changes:
            warn(given_before(earlier))
            return 0
        if answers:
            arrival.log(journal, "opinions", digest, answers=answers)
    warn(*(_WARNINGS[doubt].format(count=n, owner=owner) for doubt, n in doubts.items() if n))
    return changes


def _save(
    journal: ProjectJournal, opinions: Sequence[Opinion], owner: str
) -> tuple[Counter[str], list[Change]]:
    """Give the number of opinions that call for each warning, and the answers that rest on them."""
    history = journal.history
    repeats: Counter[tuple[int, str, bool]] = Counter()
    doubts: Counter[str] = Counter()
    said: dict[int, str] = {}
    answers: list[Change] = []
    for opinion in opinions:
        name = history.people.spelling(opinion.annotator)
        is_renamed = name == OWNER != owner and opinion.stamp and not opinion.is_ruling
        name = owner if is_renamed else name
        repeats[key := (opinion.row, name, opinion.is_ruling)] += 1
        record = _same_answer(history, opinion, name, repeats[key])
        if record is None and opinion.is_ruling and history.ruling(opinion.row):
            doubts["overruled"] += 1
        elif record is None:
            said[query := _add(journal, opinion, name, repeats[key]).id] = opinion.label
            answers.append(Change(query, None, opinion.label))
            doubts["renamed"] += bool(is_renamed)
        elif said.setdefault(record.id, opinion.label) != opinion.label:
            raise CuedropError(
                f"The file gives {name}'s answer on row {record.row} twice, as "
                f"{said[record.id]!r} and as {opinion.label!r}. Keep the right one."
            )
        elif record.label != opinion.label and _has_changed_since(record, opinion):
            doubts["stale"] += 1
        elif record.label != opinion.label:
            journal.revise(record.id, opinion.label)
            answers.append(Change(record.id, record.label, opinion.label))
            is_plain = _is_from_a_list(record) and name != OWNER
            doubts["unchecked"] += opinion.is_exported and not (opinion.stamp or is_plain)
        elif record.origin == "import":  # It now stands even if its first batch is withdrawn.
            answers.append(Change(record.id, record.label, record.label))
    return doubts, answers


def _name_for_owner(history: ProjectHistory, opinions: Sequence[Opinion]) -> str:
    """What an export's `owner` is called here: `owner 2`, if `owner` is someone else.

    Two owners are different people if they were asked the same query number at different times.
    """
    theirs = [one for one in opinions if fold(one.annotator) == OWNER and not one.is_ruling]
    if not (stamps := [one.stamp for one in theirs if one.stamp]):
        return OWNER
    asked = {(one.row, one.stamp.asked_at) for one in theirs if one.stamp}
    queries, said = {stamp.query for stamp in stamps}, {(one.row, one.label) for one in theirs}
    taken = {fold(one.annotator) for one in opinions} - {OWNER}
    for record in (record for record in history.records() if record.origin != "ruling"):
        stamp = Stamp.of(record)
        if stamp.annotator != OWNER:
            is_other = True
        elif (record.row, stamp.asked_at) in asked:
            return str(record.annotator)
        elif _is_from_a_list(record):
            is_other = (record.row, record.label) not in said
        else:
            is_other = record.origin != "import" or stamp.query in queries
        if is_other:
            taken.add(fold(str(record.annotator)))
    names = (OWNER if number == 1 else f"{OWNER} {number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _same_answer(history: ProjectHistory, opinion: Opinion, name: str, nth: int) -> Record | None:
    """The record that an opinion repeats or corrects. It is this person's `nth` on its row."""
    theirs = [
        record
        for record in history.about(opinion.row)
        if record.annotator == name and (record.origin == "ruling") == opinion.is_ruling
        if (record.origin, record.status) != ("import", "released")
    ]
    answered = [record for record in theirs if record.status == "answered"]
    # The same person, saying the same of a row in two places, has still only one opinion.
    repeated = [record for record in answered if record.label == opinion.label]
    if (stamp := opinion.stamp) is not None:
        # A line that had no answer when it was exported has been filled in, and undoes nothing.
        records = theirs if opinion.was_answered else answered
        same = [record for record in records if Stamp.of(record).asked_at == stamp.asked_at]
        if len(same) > 1:  # One import gave them the same time.
            numbered = [r for r in same if stamp.query in (str(r.id), Stamp.of(r).query)]
            same = numbered or same[nth - 1 :]
        elif same and nth > 1 and stamp.query not in (str(same[0].id), Stamp.of(same[0]).query):
            same = []
    elif opinion.is_exported:
        same = [record for record in answered if str(record.id) == opinion.query]
        same = same or answered[nth - 1 :]
    else:
        listed = [record for record in answered if _is_from_a_list(record)]
        same = [record for record in listed if str(record.remarks.source).split(":")[1] == str(nth)]
    return next(iter(same or repeated[nth - 1 :]), None)


def _is_from_a_list(record: Record) -> bool:
    return record.origin == "import" and not Stamp.is_stored_in(record)


def _has_changed_since(record: Record, opinion: Opinion) -> bool:
    if record.status != "answered":
        return True
    return opinion.stamp is not None and Stamp.of(record).changed_at > opinion.stamp.changed_at


def _add(journal: ProjectJournal, opinion: Opinion, name: str, nth: int) -> Record:
    origin: Origin = "ruling" if opinion.is_ruling else "import"
    question = Question(opinion.row, name, opinion.hidden, origin=origin)
    source = json.dumps(opinion.stamp) if opinion.stamp else f"{opinion.row}:{nth}:{name}"
    return journal.bring_in(question, opinion.label, source)
