"""The log's events, and the state that they add up to."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

Status = Literal["pending", "answered", "skipped", "released"]
Details = Mapping[str, Any]
Origin = Literal["direct", "import", "queue"]
Kind = Literal[
    "configured",
    "outcomes",
    "asked",
    "imported",
    "resumed",
    "revealed",
    "answered",
    "revised",
    "retracted",
    "skipped",
    "released",
    "noted",
]


class Event(NamedTuple):
    """One line of the log. docs/projects.md lists the details of each kind."""

    at: datetime
    kind: Kind
    query: int | None
    details: Details


class Revision(NamedTuple):
    """An answer that was later changed or undone, and when it was given."""

    label: str
    at: datetime


class Entry(NamedTuple):
    """Where one query stands."""

    id: int
    row: int
    asked_of: str  # A person, or a team that shares a queue and a hiding policy.
    annotator: str  # Who answered; until then, `asked_of`.
    mask: tuple[str, ...]  # What was hidden when it was asked.
    reason: Details
    origin: Origin
    asked_at: datetime
    shown_at: datetime  # When it last came on the screen.
    changed_at: datetime
    position: int  # In the log, of the latest change of status.
    status: Status = "pending"
    label: str | None = None
    revealed: bool = False
    seconds: float | None = None
    note: str = ""
    source: str | None = None  # Recognises an answer from outside when it comes again.
    copy_of: int | None = None  # The queued query to which this is one more answer.
    revisions: tuple[Revision, ...] = ()

    def belongs_to(self, annotator: str) -> bool:
        """Whether this person was asked here, and so may see and change it."""
        return self.asked_of == annotator and self.origin == "direct"


class History:
    """The log folded up. Entries are immutable, so a copy of the list is a snapshot."""

    def __init__(self) -> None:
        self.position = 0
        self.settings: Details = {}
        self.taught: dict[int, str] = {}
        self.held_out: dict[int, str] = {}
        self.entries: list[Entry] = []
        self.pending: set[int] = set()

    @property
    def next_id(self) -> int:
        return len(self.entries) + 1

    def __getitem__(self, query: int) -> Entry:
        return self.entries[query - 1]

    def held_by(self, annotator: str) -> list[Entry]:
        """Their pending queries, the latest last."""
        held = (self[query] for query in self.pending if self[query].belongs_to(annotator))
        return sorted(held, key=lambda entry: entry.position)

    def apply(self, event: Event) -> None:
        self.position += 1
        if event.kind == "configured":
            self.settings = event.details
        elif event.kind == "outcomes":
            self.taught = _by_row(event.details["taught"])
            self.held_out = _by_row(event.details["held_out"])
        else:
            self._apply_to_query(event)

    def _apply_to_query(self, event: Event) -> None:
        assert event.query is not None
        if event.kind in ("asked", "imported"):
            self.entries.append(_opened(event, self.next_id, self.position))
        else:
            self.entries[event.query - 1] = _changed(self[event.query], event, self.position)
        entry = self[event.query]
        if entry.status == "pending":
            self.pending.add(entry.id)
        else:
            self.pending.discard(entry.id)


def answers_in_order(entries: Iterable[Entry]) -> list[Entry]:
    """The answers that stand, the latest last."""
    answers = (entry for entry in entries if entry.status == "answered")
    return sorted(answers, key=lambda entry: entry.position)


def _by_row(rows_by_class: Mapping[str, list[int]]) -> dict[int, str]:
    return {row: label for label, rows in rows_by_class.items() for row in rows}


def _opened(event: Event, query: int, position: int) -> Entry:
    details = event.details
    imported = event.kind == "imported"
    return Entry(
        id=query,
        row=details["row"],
        asked_of=details["annotator"],
        annotator=details["annotator"],
        mask=tuple(details["hidden"]),
        reason=details.get("reason", {}),
        origin="import" if imported else details.get("origin", "direct"),
        asked_at=event.at,
        shown_at=event.at,
        changed_at=event.at,
        position=position,
        status="answered" if imported else "pending",
        label=details.get("label"),
        source=details.get("source"),
        copy_of=details.get("copy_of"),
    )


def _changed(entry: Entry, event: Event, position: int) -> Entry:
    details = event.details
    if event.kind == "noted":
        return entry._replace(note=details["text"])
    revisions = entry.revisions
    if entry.label is not None:
        revisions += (Revision(entry.label, entry.changed_at),)
    changes: dict[str, Any]
    match event.kind:
        case "answered" | "skipped":
            changes = {
                "status": event.kind,
                "seconds": details.get("seconds"),
                "annotator": details.get("by", entry.annotator),
                "source": details.get("source"),
            }
        case "retracted" | "resumed":
            changes = {"status": "pending", "shown_at": event.at, "annotator": entry.asked_of}
        case "released":
            changes = {"status": "released"}
        case "revealed":
            changes = {"revealed": True}
        case _:  # Revising changes only the label.
            changes = {}
    return entry._replace(
        label=details.get("label"),
        revisions=revisions,
        changed_at=event.at,
        position=position,
        **changes,
    )
