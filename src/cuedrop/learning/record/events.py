"""The events of a query's life, and what each does to its record: the one state machine."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from cuedrop.learning.record.record import Reason, Record, Revision

Details: TypeAlias = Mapping[str, Any]

OPENING = ("asked", "imported")
_BLANK = Record(0, 0, None, ())
_KEPT_AS_GIVEN = ("label", "trains_on_shown", "origin", "source", "copy_of", "arm", "chance")


class Event(NamedTuple):
    """One thing that happened. docs/file-format.md lists the kinds and their details."""

    kind: str
    query: int | None
    details: Details
    at: datetime | None = None


def opened(event: Event, position: int) -> Record:
    """The record that an `asked` or `imported` event begins."""
    details, hidden = event.details, tuple(event.details["hidden"])
    facts = {name: details[name] for name in _KEPT_AS_GIVEN if name in details}
    if event.kind == "imported":
        facts.update(status="answered", origin=details.get("origin", "import"))
    elif facts.get("origin") == "queue":
        facts["team"] = details["annotator"]
    return _BLANK.changed(
        id=event.query,
        row=details["row"],
        annotator=details["annotator"],
        hidden=hidden,
        mask=hidden,
        reason=_reason(details.get("reason", {})),
        position=position,
        asked_at=event.at,
        shown_at=event.at,
        changed_at=event.at,
        **facts,
    )


def after(record: Record, event: Event, position: int, never_shown: Collection[str]) -> Record:
    """The record once `event` has befallen it. Whoever logs an event has checked that it may."""
    details = event.details
    changes: dict[str, Any]
    match event.kind:
        case "noted":
            return record.changed(note=details["text"])
        case "rated":
            return record.changed(confidence=details["confidence"])
        case "answered" | "skipped":
            changes = {
                "status": event.kind,
                "seconds": details.get("seconds"),
                "annotator": details.get("by", record.annotator),
                "source": details.get("source"),
            }
        case "revised":
            changes = {"annotator": details.get("by", record.annotator)}
        case "retracted" | "resumed":
            changes = {"status": "pending", "shown_at": event.at, "annotator": record.asked_of}
        case "released":
            changes = {"status": "released"}
        case "revealed":
            hidden = tuple(name for name in record.hidden if name in never_shown)
            changes = {"revealed": True, "hidden": hidden}
        case _:
            raise ValueError(f"there is no event {event.kind!r}")
    if record.status == "answered":
        changes["revisions"] = (*record.revisions, Revision(record.label, record.changed_at))
        changes.update(confidence=None, replaced=record.label if event.kind == "revised" else None)
    return record.changed(
        label=details.get("label"), changed_at=event.at, position=position, **changes
    )


def _reason(details: Details) -> Reason:
    pair = details.get("pair")
    return Reason(details.get("text", ""), pair and tuple(pair), details.get("risk"))
