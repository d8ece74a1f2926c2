"""The life of a query: which events may befall it, and what each does to its record."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from cuedrop.errors import ConflictError
from cuedrop.learning.record.log import Details, Event
from cuedrop.learning.record.question import Question, Reason
from cuedrop.learning.record.record import Decision, Record, Remarks, Revision, Status, Trail

_NO_REASON = Reason()
OPENING = ("asked", "imported")
_FROM_ELSEWHERE = ("queue", "ruling", "import")
_STORED_AS_THEY_ARE = ("row", "trains_on_shown", "origin", "copy_of", "arm", "chance")


def details_of(question: Question) -> dict[str, Any]:
    """A question as the event that opens its query holds it."""
    details = {name: getattr(question, name) for name in _STORED_AS_THEY_ARE}
    reason = None if question.reason == _NO_REASON else vars(question.reason)
    return details | {"annotator": question.asked_of, "hidden": question.mask, "reason": reason}


def opened(query: int, event: Event) -> Record:
    """The record that an `asked` or `imported` event begins."""
    details, is_imported = event.details, event.kind == "imported"
    facts = {name: details[name] for name in _STORED_AS_THEY_ARE if name in details}
    facts.setdefault("origin", "import" if is_imported else "direct")
    person, mask = details.get("annotator"), tuple(details["hidden"])
    return Record(
        query,
        Question(asked_of=person, mask=mask, reason=_reason(details.get("reason", {})), **facts),
        person,
        mask,
        status="answered" if is_imported else "pending",
        label=details.get("label"),
        remarks=Remarks(source=details.get("source")),
        trail=Trail(event.position, event.at, event.at, event.at),
    )


def after(record: Record, event: Event, never_shown: Collection[str]) -> Record | None:
    """The record once `event` has befallen it, or None if that changes nothing.

    Raises ConflictError if it may not befall it.
    """
    details, remarks, asked_of = event.details, record.remarks, record.question.asked_of
    match event.kind, record.status:
        case "answered" | "revised", "answered" if details.get("label") == record.label:
            return None
        case "answered", "answered":
            raise _refusal(record, f"is already answered {record.label!r}. Revise it to change it.")
        case "skipped", "answered":
            raise _refusal(record, "is already answered. Undo that to skip it.")
        case ("skipped", "skipped") | ("released", "released"):
            return None
        case "answered" | "skipped", _:  # Even after its row went back to the pool.
            status: Status = "answered" if event.kind == "answered" else "skipped"
            remarks = Remarks(details.get("seconds"), remarks.note, source=details.get("source"))
            by = details.get("by", record.annotator)
            return _moved(record, event, status, annotator=by, remarks=remarks)

        case "revised", "answered":
            return _moved(record, event, "answered")
        case "revised", _:
            raise _refusal(record, "has no answer to change. Answer it first.")

        case ("retracted", "answered" | "skipped") | ("resumed", "pending"):
            return _moved(record, event, "pending", annotator=asked_of)
        case "retracted" | "resumed", _:
            return None

        # The owner withdraws a ruling or an import, and another tool an answer deleted there.
        case "released", _ if record.status == "pending" or record.origin in _FROM_ELSEWHERE:
            return _moved(record, event, "released")
        case "released", _:
            raise _refusal(record, f"is already {record.status}. Undo that to release its row.")

        case "revealed", _ if all(name in never_shown for name in record.hidden):
            return None
        case "revealed", "answered" | "skipped":
            raise _refusal(record, f"is already {record.status}. Undo that to see more.")
        case "revealed", _:
            hidden = tuple(name for name in record.hidden if name in never_shown)
            return _moved(record, event, record.status, hidden=hidden, revealed=True)
        case "concealed", "pending" | "released" if record.revealed:
            return _moved(record, event, record.status, hidden=record.question.mask, revealed=False)
        case "concealed", _:
            return None

        case "rated", "answered":
            return _remarked(record, remarks._replace(confidence=details["confidence"]))
        case "rated", _:
            raise _refusal(record, "has no answer to rate. Answer it first.")
        case "noted", _:
            return _remarked(record, remarks._replace(note=details["text"]))
    raise ValueError(f"there is no event {event.kind!r}")


def _moved(record: Record, event: Event, status: Status, **changes: Any) -> Record:
    """An answer that this ends or changes goes into the trail, and takes its rating along."""
    _, asked_at, shown_at, changed_at, revisions, decisions = record.trail
    if event.kind in ("retracted", "resumed"):
        shown_at = event.at
    if record.status == "answered":
        revisions = (*revisions, Revision(record.label, changed_at))
        changes["remarks"] = record.remarks._replace(confidence=None)
    if status in ("answered", "skipped"):
        decisions = _decisions(record, event, status)
    trail = Trail(event.position, asked_at, shown_at, event.at, revisions, decisions)
    return replace(record, status=status, label=event.details.get("label"), trail=trail, **changes)


def _decisions(record: Record, event: Event, status: Status) -> tuple[Decision, ...]:
    """An undo goes back to an earlier decision. Anything else adds one."""
    earlier, made = record.trail.decisions, Decision(status, event.details.get("label"), event.at)
    if event.details.get("undoes"):
        for place, decision in reversed(list(enumerate(earlier))):
            if (decision.status, decision.label) == (status, made.label):
                return earlier[: place + 1]
    if not (earlier and record.is_decided):
        return (made,)
    return (*earlier[:-1], earlier[-1]._replace(confidence=record.remarks.confidence), made)


def _remarked(record: Record, remarks: Remarks) -> Record | None:
    return None if remarks == record.remarks else replace(record, remarks=remarks)


def _refusal(record: Record, why: str) -> ConflictError:
    return ConflictError(f"Query {record.id} {why}")


def _reason(details: Details) -> Reason:
    if not details:
        return _NO_REASON
    pair = details.get("pair")
    return Reason(details.get("text", ""), pair and tuple(pair), details.get("risk"))
