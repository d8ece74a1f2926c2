"""Queries that wait in another tool, where anyone on a team may answer them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cuedrop.projects.cards import Card
from cuedrop.projects.engine import Engine
from cuedrop.projects.errors import DoneError
from cuedrop.projects.history import Entry, History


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

    def __init__(self, engine: Engine, team: str) -> None:
        self._engine = engine
        self._store = engine.store
        self._team = team

    def fill(self, size: int) -> dict[str, Card]:
        """Ask until `size` queries wait, or the budget or the pool ends. Give all that wait."""
        self._engine.pool()
        with self._store.writing() as history:
            statuses = [entry.status for entry in self._own(history)]
            if (budget := self._engine.settings.budget) is not None:
                size = min(size, budget - statuses.count("answered"))
            self._engine.release_abandoned()
            with suppress(DoneError):
                for _ in range(size - statuses.count("pending")):
                    self._engine.put(self._team, "queue")
            waiting = [entry for entry in self._own(history) if entry.status == "pending"]
        return {_ticket(entry): self._engine.card(entry) for entry in waiting}

    def settle(self, replies: Mapping[str, Sequence[Reply]]) -> None:
        """Make the log agree with all the replies that these tickets now have, one a user."""
        with self._store.writing() as history:
            families: defaultdict[str, list[int]] = defaultdict(list)
            for entry in self._own(history):
                families[_ticket(history[entry.copy_of or entry.id])].append(entry.id)
            for ticket, family in families.items():
                if ticket in replies:
                    self._settle(history, family, replies[ticket])

    def count_answers(self) -> int:
        with self._store.reading() as history:
            return sum(entry.status == "answered" for entry in self._own(history))

    def _own(self, history: History) -> list[Entry]:
        return [e for e in history.entries if e.origin == "queue" and e.asked_of == self._team]

    def _settle(self, history: History, family: list[int], replies: Sequence[Reply]) -> None:
        """`family` is the query, then its copies: one for each further user who answered."""
        answers = {reply.user: reply for reply in replies if reply.label is not None}
        for entry in [history[query] for query in family]:
            if entry.status != "answered":
                continue
            if (reply := answers.pop(str(entry.source), None)) is None:
                waits_again = not replies and entry.copy_of is None
                self._store.append("retracted" if waits_again else "released", entry.id)
                continue
            if reply.label != entry.label:
                self._store.append("revised", entry.id, label=reply.label)
            self._engine.set_note(entry, reply.note)
        first = history[family[0]]
        for reply in answers.values():
            taken = history[first.id].status == "answered"
            self._save(self._copy(history, first) if taken else first, reply)
        if replies and history[first.id].status == "pending":
            self._save(first, replies[-1])

    def _copy(self, history: History, entry: Entry) -> Entry:
        question = {"row": entry.row, "hidden": entry.mask, "reason": entry.reason}
        whose = {"annotator": self._team, "origin": "queue", "copy_of": entry.id}
        self._store.append("asked", history.next_id, **question, **whose)
        return history.entries[-1]

    def _save(self, entry: Entry, reply: Reply) -> None:
        self._store.append(
            "skipped" if reply.label is None else "answered",
            entry.id,
            label=reply.label,
            seconds=reply.seconds,
            by=reply.name,
            source=reply.user,
        )
        self._engine.set_note(entry, reply.note)


def _ticket(entry: Entry) -> str:
    return f"{entry.id}-{entry.asked_at:%Y%m%d%H%M%S%f}"
