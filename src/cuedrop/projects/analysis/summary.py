"""The owner's counts: who has done what, and how much is hidden from them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean, median

import numpy as np

from cuedrop.audit import Share
from cuedrop.learning import Record
from cuedrop.learning.record.statement import Statement
from cuedrop.projects.analysis.agreement import Agreement, measure_agreement
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.people import OWNER
from cuedrop.projects.settings import Settings
from cuedrop.projects.setup import Setup, Snapshot

_RECENT_QUERIES = 30


@dataclass(frozen=True)
class Person:
    """`hidden_share` is that of the hideable attributes, over their last 30 queries."""

    name: str
    has_link: bool
    answered: int
    imported: int
    skipped: int
    pending: int
    revealed: int
    budget: int | None
    class_counts: Mapping[str, int]
    median_seconds: float | None
    hidden_share: float | None
    accuracy: Share | None
    """Of their answers to rows whose outcome is known."""
    cues: int | None
    """How many attributes their statement names: 0 after a skip, and None without one."""


@dataclass(frozen=True)
class Summary:
    rows: int
    answers: int
    labelled_rows: int
    taught: int
    held_out: int
    class_counts: Mapping[str, int]
    people: tuple[Person, ...]
    agreement: Agreement
    rulings: int
    notes: int
    set_aside: int
    """Outcomes that are neither taught nor scored on."""
    awaited: int
    """Random rows that were drawn to be looked up, and have no outcome yet."""
    revision: int = field(compare=False)
    """Grows whenever anything in the project's log changes."""


@dataclass(frozen=True)
class Answer:
    """An answer as the owner sees it. `reason` can give a hidden value away."""

    id: int
    row: int
    key: str | None
    annotator: str
    label: str | None
    hidden: tuple[str, ...]
    revealed: bool
    note: str
    reason: str
    at: datetime


def summarise(snapshot: Snapshot, links: Mapping[str, bool]) -> Summary:
    """`links` says of everyone who was invited whether a link of theirs still works."""
    setup, history = snapshot.setup, snapshot.history
    answers = history.opinions()
    links = {history.people.spelling(name): works for name, works in links.items()}
    drawn = history.lookups.drawn - history.batches.withdrawn_rows
    return Summary(
        rows=len(setup.standing),
        answers=len(answers),
        labelled_rows=len({record.row for record in answers}),
        taught=len(history.outcomes.taught),
        held_out=len(history.outcomes.held_out),
        class_counts=count_classes(answers, setup.settings),
        people=_people(snapshot, links),
        agreement=measure_agreement(answers),
        set_aside=len(history.outcomes.set_aside),
        awaited=len(drawn - history.outcomes.known().keys()),
        rulings=len(history.rulings()),
        notes=len(noted(history)),
        revision=history.position,
    )


def noted(history: ProjectHistory) -> list[Record]:
    return [record for record in history.every_record() if record.remarks.note]


def count_classes(records: Sequence[Record], settings: Settings) -> dict[str, int]:
    counts = Counter(record.label for record in records)
    return {name: counts[name] for name in settings.classes}


def latest(records: Sequence[Record], setup: Setup, limit: int | None, offset: int) -> list[Answer]:
    """A page of these records, from the last one back."""
    return [_described(record, setup) for record in records[::-1][offset:][:limit]]


def _described(record: Record, setup: Setup) -> Answer:
    assert record.trail.changed_at is not None
    return Answer(
        id=record.id,
        row=record.row,
        key=setup.key(record.row),
        annotator=str(record.annotator),
        label=None if record.label is None else str(record.label),
        hidden=record.hidden,
        revealed=record.revealed,
        note=record.remarks.note,
        reason=record.question.reason.text,
        at=record.trail.changed_at,
    )


def _people(snapshot: Snapshot, links: Mapping[str, bool]) -> tuple[Person, ...]:
    """Everyone who was invited, or has a query or a statement. The owner is not invited."""
    work: dict[str, list[Record]] = defaultdict(list, {name: [] for name in links if name != OWNER})
    for record in snapshot.history.records():
        if record.origin != "ruling":
            work[str(record.annotator)].append(record)
    known, statements = snapshot.history.outcomes.known(), snapshot.history.statements
    for name in statements:
        work.setdefault(str(name), [])
    return tuple(
        _person(name, links.get(name, False), own, statements.get(name), known, snapshot.setup)
        for name, own in work.items()
    )


def _person(
    name: str,
    has_link: bool,
    records: Sequence[Record],
    statement: Statement | None,
    known: Mapping[int, object],
    setup: Setup,
) -> Person:
    hideable, settings = setup.visibility.hideable_names, setup.settings
    hits = [r.label == known[r.row] for r in records if r.row in known and r.status == "answered"]
    asked = [record for record in records if record.origin in ("direct", "queue")]
    statuses = Counter(record.status for record in asked)
    taken = (record.remarks.seconds for record in asked if record.status == "answered")
    seconds = [one for one in taken if one is not None]
    hidden = [
        len(hideable.intersection(record.question.mask)) for record in asked[-_RECENT_QUERIES:]
    ]
    return Person(
        name=name,
        has_link=has_link,
        answered=statuses["answered"],
        imported=len(records) - len(asked),
        skipped=statuses["skipped"],
        pending=statuses["pending"],
        revealed=sum(record.revealed for record in asked),
        budget=settings.budget,
        class_counts=count_classes(records, settings),
        median_seconds=median(seconds) if seconds else None,
        hidden_share=fmean(hidden) / max(len(hideable), 1) if hidden else None,
        accuracy=Share.of(np.array(hits)) if hits else None,
        cues=None if statement is None else len({cue.attribute for cue in statement}),
    )
