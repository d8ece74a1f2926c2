"""The owner's counts: who has done what, and how much is hidden from them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean, median

import numpy as np

from cuedrop.audit import Share
from cuedrop.learning import Record
from cuedrop.projects.analysis.agreement import Agreement, measure_agreement
from cuedrop.projects.people import OWNER
from cuedrop.projects.settings import Settings
from cuedrop.projects.state import Setup, Snapshot
from cuedrop.projects.storage.history import ProjectHistory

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
    accuracy: Share | None = None
    """Of their answers to rows whose outcome is known."""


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
    rulings: int = 0
    notes: int = 0
    set_aside: int = 0
    """Outcomes that are neither taught nor scored on."""
    revision: int = field(default=0, compare=False)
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
    links = {history.person(name): works for name, works in links.items()}
    return Summary(
        rows=len(setup.table),
        answers=len(answers),
        labelled_rows=len({record.row for record in answers}),
        taught=len(history.taught),
        held_out=len(history.held_out),
        class_counts=count_classes(answers, setup.settings),
        people=_people(snapshot, links),
        agreement=measure_agreement(answers, setup),
        set_aside=len(history.set_aside),
        rulings=len(history.rulings()),
        notes=len(noted(history)),
        revision=history.position,
    )


def noted(history: ProjectHistory) -> list[Record]:
    return [record for record in (*history.practice.values(), *history.records) if record.note]


def count_classes(records: Sequence[Record], settings: Settings) -> dict[str, int]:
    counts = Counter(record.label for record in records)
    return {name: counts[name] for name in settings.classes}


def describe_answer(record: Record, setup: Setup) -> Answer:
    assert record.changed_at is not None
    return Answer(
        id=record.id,
        row=record.row,
        key=setup.key(record.row),
        annotator=str(record.annotator),
        label=None if record.label is None else str(record.label),
        hidden=record.hidden,
        revealed=record.revealed,
        note=record.note,
        reason=record.reason.text,
        at=record.changed_at,
    )


def _people(snapshot: Snapshot, links: Mapping[str, bool]) -> tuple[Person, ...]:
    """Everyone who was invited or has a query; the owner only in the second case."""
    work: dict[str, list[Record]] = defaultdict(list, {name: [] for name in links if name != OWNER})
    for record in snapshot.history.records:
        if record.origin != "ruling":
            work[str(record.annotator)].append(record)
    known = snapshot.history.outcomes()
    return tuple(
        _person(name, links.get(name, False), own, known, snapshot.setup)
        for name, own in work.items()
    )


def _person(
    name: str,
    has_link: bool,
    records: Sequence[Record],
    known: Mapping[int, object],
    setup: Setup,
) -> Person:
    hideable, settings = setup.visibility.hideable_names, setup.settings
    hits = [r.label == known[r.row] for r in records if r.row in known and r.status == "answered"]
    asked = [record for record in records if record.origin in ("direct", "queue")]
    statuses = Counter(record.status for record in asked)
    seconds = [r.seconds for r in asked if r.status == "answered" and r.seconds is not None]
    hidden = [len(hideable.intersection(record.mask)) for record in asked[-_RECENT_QUERIES:]]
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
    )
