"""Putting a new query to someone. All of this runs inside `store.writing()`."""

from datetime import timedelta

from cuedrop.errors import PoolExhaustedError
from cuedrop.learning.queries.record import Origin, Record
from cuedrop.projects.errors import DoneError
from cuedrop.projects.state import ProjectState
from cuedrop.projects.storage import clock


def put_query(
    state: ProjectState, annotator: str, origin: Origin, row: int | None = None
) -> Record:
    """Log a new query: about `row`, or about the learner's choice."""
    with state.store.reading() as history:
        try:
            (question,) = state.learner().propose(annotator, row=row)
        except PoolExhaustedError:
            raise DoneError("No row is left to ask about.", "pool") from None
        if earlier := history.shown_to(annotator, question["row"]):
            # Another mask would show them more than either query says.
            same = {"hidden": earlier[-1].hidden, "reason": vars(earlier[-1].reason)}
            question = {**question, **same, "trains_on_shown": earlier[-1].trains_on_shown}
        state.store.append("asked", history.next_id, origin=origin, **question)
        return history.records[-1]


def release_abandoned(state: ProjectState) -> None:
    with state.store.reading() as history:
        for record in [history[query] for query in sorted(history.pending)]:
            # A queued row stays on offer in the other tool, however long it waits.
            if record.origin == "direct" and seconds_idle(record) > history.settings.abandon_after:
                state.store.append("released", record.id)


def seconds_idle(record: Record) -> float:
    now = clock.now()
    return (now - (record.changed_at or now)) / timedelta(seconds=1)
