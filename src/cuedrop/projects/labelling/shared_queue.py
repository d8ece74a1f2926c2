"""Queries that wait in another tool, where anyone on a team may answer them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cuedrop.learning import Record
from cuedrop.learning.queries.history import History
from cuedrop.projects.errors import DoneError
from cuedrop.projects.labelling.asking import put_query, release_abandoned
from cuedrop.projects.labelling.cards import Card, make_card
from cuedrop.projects.labelling.notes import set_note
from cuedrop.projects.state import ProjectState


@dataclass(frozen=True)
class Reply:
    """What one user made of a query. `user` is the tool's lasting id; no label is a skip."""

    user: str
    name: str
    label: str | None
    seconds: float | None = None
    note: str = ""


class SharedQueue:
    """The learner takes the whole team for one annotator, with one hiding policy and one budget.

    A query goes by a ticket, which no other query has, even in a copy of the project.
    """

    def __init__(self, state: ProjectState, team: str) -> None:
        self._state = state
        self._store = state.store
        self._team = team

    def fill(self, size: int) -> dict[str, Card]:
        """Ask until `size` queries wait, or the budget or the pool ends. Give all that wait."""
        self._state.learner()
        with self._store.writing() as history:
            statuses = [record.status for record in self._own(history)]
            if (budget := history.settings.budget) is not None:
                size = min(size, budget - statuses.count("answered"))
            release_abandoned(self._state)
            with suppress(DoneError):
                for _ in range(size - statuses.count("pending")):
                    put_query(self._state, self._team, "queue")
            waiting = [record for record in self._own(history) if record.status == "pending"]
        return {_ticket(record): make_card(record, self._state.setup) for record in waiting}

    def settle(self, replies: Mapping[str, Sequence[Reply]]) -> None:
        """Make the log agree with all the replies that these tickets now have, one a user."""
        with self._store.writing() as history:
            families: defaultdict[str, list[int]] = defaultdict(list)
            for record in self._own(history):
                families[_ticket(history[record.copy_of or record.id])].append(record.id)
            for ticket, family in families.items():
                if ticket in replies:
                    self._settle(history, family, replies[ticket])

    def count_answers(self) -> int:
        with self._store.reading() as history:
            return sum(record.status == "answered" for record in self._own(history))

    def _own(self, history: History) -> list[Record]:
        return [r for r in history.records if r.team == self._team]

    def _settle(self, history: History, family: list[int], replies: Sequence[Reply]) -> None:
        """`family` is the query, then its copies: one for each further user who answered."""
        answers = {reply.user: reply for reply in replies if reply.label is not None}
        for record in [history[query] for query in family]:
            if record.status != "answered":
                continue
            if (reply := answers.pop(str(record.source), None)) is None:
                waits_again = not replies and record.copy_of is None
                self._store.append("retracted" if waits_again else "released", record.id)
                continue
            if reply.label != record.label:
                self._store.append("revised", record.id, label=reply.label)
            set_note(self._store, record, reply.note)
        first = history[family[0]]
        for reply in answers.values():
            taken = history[first.id].status == "answered"
            self._save(self._copy(history, first) if taken else first, reply)
        if replies and history[first.id].status == "pending":
            self._save(first, replies[-1])

    def _copy(self, history: History, record: Record) -> Record:
        question = {"row": record.row, "hidden": record.mask, "reason": vars(record.reason)}
        question["trains_on_shown"] = record.trains_on_shown
        whose = {"annotator": self._team, "origin": "queue", "copy_of": record.id}
        self._store.append("asked", history.next_id, **question, **whose)
        return history.records[-1]

    def _save(self, record: Record, reply: Reply) -> None:
        self._store.append(
            "skipped" if reply.label is None else "answered",
            record.id,
            label=reply.label,
            seconds=reply.seconds,
            by=reply.name,
            source=reply.user,
        )
        set_note(self._store, record, reply.note)


def _ticket(record: Record) -> str:
    return f"{record.id}-{record.asked_at:%Y%m%d%H%M%S%f}"
