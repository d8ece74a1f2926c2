"""The owner's counts: who has done what, and how much is hidden from them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean, median

from cuedrop.projects.agreement import Agreement
from cuedrop.projects.cards import card_columns, hidden_names, row_key
from cuedrop.projects.history import Entry
from cuedrop.projects.settings import Settings
from cuedrop.projects.tokens import OWNER
from cuedrop.tables import Table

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


def count_classes(entries: Sequence[Entry], settings: Settings) -> dict[str, int]:
    counts = Counter(entry.label for entry in entries)
    return {name: counts[name] for name in settings.classes}


def describe_answer(entry: Entry, table: Table, settings: Settings) -> Answer:
    return Answer(
        id=entry.id,
        row=entry.row,
        key=row_key(entry.row, table, settings),
        annotator=entry.annotator,
        label=entry.label,
        hidden=hidden_names(entry, settings),
        revealed=entry.revealed,
        note=entry.note,
        reason=entry.reason.get("text", ""),
        at=entry.changed_at,
    )


def describe_people(
    entries: Sequence[Entry], links: Mapping[str, bool], table: Table, settings: Settings
) -> tuple[Person, ...]:
    """Everyone who was invited or has a query; the owner only in the second case."""
    work: dict[str, list[Entry]] = defaultdict(list, {name: [] for name in links if name != OWNER})
    for entry in entries:
        work[entry.annotator].append(entry)
    attributes = {name for name in card_columns(table, settings) if table[name].is_attribute}
    hideable = attributes.difference(settings.always_show, settings.never_show)
    return tuple(
        _person(name, links.get(name, False), own, hideable, settings) for name, own in work.items()
    )


def _person(
    name: str, has_link: bool, entries: Sequence[Entry], hideable: set[str], settings: Settings
) -> Person:
    asked = [entry for entry in entries if entry.origin != "import"]
    statuses = Counter(entry.status for entry in asked)
    seconds = [e.seconds for e in asked if e.status == "answered" and e.seconds is not None]
    hidden = [len(hideable.intersection(entry.mask)) for entry in asked[-_RECENT_QUERIES:]]
    return Person(
        name=name,
        has_link=has_link,
        answered=statuses["answered"],
        imported=len(entries) - len(asked),
        skipped=statuses["skipped"],
        pending=statuses["pending"],
        revealed=sum(entry.revealed for entry in asked),
        budget=settings.budget,
        class_counts=count_classes(entries, settings),
        median_seconds=median(seconds) if seconds else None,
        hidden_share=fmean(hidden) / max(len(hideable), 1) if hidden else None,
    )
