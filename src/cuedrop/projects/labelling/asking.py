"""Putting a new query to someone. All of this runs inside `store.writing()`."""

from datetime import timedelta

from cuedrop.errors import CuedropError, PoolExhaustedError
from cuedrop.learning.record.events import Details
from cuedrop.learning.record.record import Origin, Record
from cuedrop.projects.errors import DoneError
from cuedrop.projects.labelling import spot_checks
from cuedrop.projects.labelling.due_rows import DueRows
from cuedrop.projects.state import ProjectState, Setup
from cuedrop.projects.storage import clock
from cuedrop.projects.storage.history import ProjectHistory
from cuedrop.projects.strategies import require_all
from cuedrop.trials import Assigner


def check_can_ask(state: ProjectState, origin: Origin) -> None:
    with state.store.reading() as history:
        require_all(history.settings, state.plugins, in_trial=history.in_trial)
        if origin == "queue" and (history.in_trial or history.settings.fixed_rows):
            study = "A running trial" if history.in_trial else "A fixed list of rows"
            raise CuedropError(
                f"{study} must know whom it asks, but a queue in another tool such as Label Studio "
                "is open to a whole team. Invite the people to cuedrop's own page instead."
            )


def put_query(state: ProjectState, annotator: str, origin: Origin) -> Record:
    """Log the next query for a person, or for a team's queue."""
    check_can_ask(state, origin)
    with state.store.reading() as history:
        try:
            question = _question(state, history, annotator, origin)
        except PoolExhaustedError:
            raise DoneError("No row is left to ask about.", "pool") from None
        if earlier := history.shown_to(annotator, question["row"]):
            # Another mask would show them more than either query says.
            same = {"hidden": earlier[-1].hidden, "reason": vars(earlier[-1].reason)}
            question = {**question, **same, "trains_on_shown": earlier[-1].trains_on_shown}
        state.store.append("asked", history.next_id, origin=origin, **question)
        return history.records[-1]


def _question(state: ProjectState, history: ProjectHistory, person: str, origin: Origin) -> Details:
    if origin == "queue":
        return state.learner().propose(person)[0]
    due, known = state.live(_due_rows), spot_checks.row_due(history, person)
    if not history.in_trial:
        row = due.next_for(person) if known is None else known
        return state.learner().propose(person, row=row)[0]
    assigner = state.live(_assigner)
    if (arm := assigner.arm_for(person)) is None:
        raise DoneError("Your part in this study is done.", "budget")
    if known is not None:  # It looks like the arm's other questions, but counts for no arm.
        return {**assigner.propose(person, arm, known), "arm": None, "chance": None}
    row = due.next_for(person, assigner.seen_elsewhere(person, arm))
    return assigner.propose(person, arm, row)


def _due_rows(_: Setup, history: ProjectHistory) -> DueRows:
    return DueRows(history)


def _assigner(setup: Setup, history: ProjectHistory) -> Assigner:
    assert setup.settings.plan is not None
    return Assigner(setup.settings.plan, setup.arm_learners, history)


def release_abandoned(state: ProjectState) -> None:
    with state.store.reading() as history:
        for record in [history[query] for query in sorted(history.pending)]:
            # A queued row stays on offer in the other tool, however long it waits.
            if record.origin == "direct" and seconds_idle(record) > history.settings.abandon_after:
                state.store.append("released", record.id)


def seconds_idle(record: Record) -> float:
    now = clock.now()
    return (now - (record.changed_at or now)) / timedelta(seconds=1)
