"""What one annotator has done so far, and what may still come to them."""

from dataclasses import dataclass
from heapq import nlargest

from cuedrop.learning.record.record import Record, Status, by_latest_change
from cuedrop.projects.errors import NotYoursError
from cuedrop.projects.labelling.cards import Card
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.people import ASKED_IN_PERSON

_DONE: tuple[Status, ...] = ("answered", "skipped")


@dataclass(frozen=True)
class Progress:
    """How far one annotator has come. Imported opinions and practice rows do not count."""

    annotator: str
    answered: int
    skipped: int
    budget: int | None


def progress_of(history: ProjectHistory, name: str) -> Progress:
    person = history.people.spelling(name)
    answered, skipped = (len(history.people.queries(person, status)) for status in _DONE)
    return Progress(person, answered, skipped, history.settings.budget)


def own_query(history: ProjectHistory, name: str, query: Card | int) -> Record:
    """A query that was put to this person, who alone may see and change it."""
    number = query.id if isinstance(query, Card) else query
    # Once a backup is restored, a card's number can be that of a query about another row.
    if number in history and not (isinstance(query, Card) and query.row != history[number].row):
        record = history[number]
        if record.origin in ASKED_IN_PERSON and record.annotator == history.people.spelling(name):
            return record
    raise NotYoursError(f"{name} has no query {number}. Ask for the current one.")


def latest_done(history: ProjectHistory, name: str, count: int) -> list[Record]:
    """Their answered and skipped queries, the latest first."""
    person, queries = history.people.spelling(name), history.people.queries
    groups = (queries(person, status, origin) for status in _DONE for origin in ASKED_IN_PERSON)
    return nlargest(count, (one for group in groups for one in group), key=by_latest_change)


def rows_with_others(history: ProjectHistory, name: str) -> int:
    """How many rows others hold that would be open to this person if they were given up."""
    person = history.people.spelling(name)
    rows = {history[query].row for query in history.pending} - history.barred
    return sum(all(_leaves_open(record, person) for record in history.about(row)) for row in rows)


def _leaves_open(record: Record, person: str) -> bool:
    is_own = record.annotator == person
    return record.status == "released" or (record.status != "answered" and not is_own)
