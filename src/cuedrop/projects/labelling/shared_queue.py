"""Queries that wait in another tool, where anyone on a team may answer them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from cuedrop.learning import Record
from cuedrop.learning.record.history import History
from cuedrop.learning.record.record import Status
from cuedrop.projects.errors import DoneError
from cuedrop.projects.labelling.asking import put_query, release_abandoned
from cuedrop.projects.labelling.cards import Card, make_card
from cuedrop.projects.labelling.notes import set_note
from cuedrop.projects.state import ProjectState

_TAB = "\t"


@dataclass(frozen=True)
class Reply:
    """What one user made of a query. `user` is the tool's lasting id; no label is a skip."""

    user: str
    name: str
    label: str | None
    seconds: float | None = None
    note: str = ""
    signed: bool = True
    """False if `user` may not be who gave the label: they only edited it, or an account is gone."""
    series: str = ""
    """Names the tasks among which this one stands, so that `withdraw` spares those of others."""
    number: int = 0
    """The tool's running number for it."""


class _Source(NamedTuple):
    """What a record's `source` keeps of its reply. Early ones have only the user."""

    user: str
    series: str = ""
    number: int = 0

    @classmethod
    def of(cls, record: Record) -> "_Source":
        user, *rest = str(record.source).split(_TAB)
        return cls(user, rest[0], int(rest[1])) if rest else cls(user)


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
            waiting = self._with_status(history, "pending")
            if (budget := history.settings.budget) is not None:
                left = max(0, budget - len(self._with_status(history, "answered")))
                size = min(size, left)
                for record in waiting[left:]:  # Second opinions, say, have used up their places.
                    self._store.append("released", record.id)
            release_abandoned(self._state)
            with suppress(DoneError):
                for _ in range(size - len(waiting)):
                    put_query(self._state, self._team, "queue")
            waiting = self._with_status(history, "pending")
        return {_ticket(record): make_card(record, self._state.setup) for record in waiting}

    def settle(self, replies: Mapping[str, Sequence[Reply]]) -> None:
        """Make the log agree with all the replies that these tickets now have, oldest first."""
        with self._store.writing() as history:
            for ticket, family in self._families(history).items():
                if ticket in replies:
                    self._settle(history, family, replies[ticket])

    def withdraw(self, series: Collection[str], remaining: Collection[str]) -> int:
        """Withdraw the answers from these series whose tickets do not remain, and count them."""
        with self._store.writing() as history:
            gone = [
                record
                for record in self._with_status(history, "answered")
                if _Source.of(record).series in series
                and _ticket(history[record.copy_of or record.id]) not in remaining
            ]
            for record in gone:
                self._store.append("released", record.id)
        return len(gone)

    def called_off(self) -> list[str]:
        """The tickets that nobody should be offered any more."""
        with self._store.reading() as history:
            return [_ticket(record) for record in self._with_status(history, "released")]

    def count_answers(self) -> int:
        with self._store.reading() as history:
            return len(self._with_status(history, "answered"))

    def _with_status(self, history: History, status: Status) -> list[Record]:
        return [r for r in history.records if r.team == self._team and r.status == status]

    def _families(self, history: History) -> dict[str, list[int]]:
        """For each ticket its query, then the copies: one for each further user who answered."""
        families = defaultdict(list)
        for record in history.records:
            if record.team == self._team:
                families[record.copy_of or record.id].append(record.id)
        return {_ticket(history[first]): family for first, family in families.items()}

    def _settle(self, history: History, family: list[int], replies: Sequence[Reply]) -> None:
        saved = [history[query] for query in family if history[query].status == "answered"]
        answers = _latest_answers(_credited(replies, saved))
        for record in saved:
            if (reply := answers.pop(_Source.of(record).user, None)) is None:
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
            source=_TAB.join([reply.user, reply.series, str(reply.number)]),
        )
        set_note(self._store, record, reply.note)


def _credited(replies: Sequence[Reply], saved: Sequence[Record]) -> list[Reply]:
    """An unsigned reply stays with the user whose saved answer it still is."""
    sources = sorted(((_Source.of(r), r.label) for r in saved), key=lambda pair: pair[0].number)
    present = {reply.user for reply in replies}
    settled = {source.user for source, _ in sources} - {r.user for r in replies if r.signed}
    credited: list[Reply] = []
    for reply in replies:
        heirs = (
            source.user
            for source, label in sources
            if label == reply.label
            and source.user not in present
            # A user has one reply, and maybe earlier copies of it that were sent twice.
            and (reply.number <= source.number or all(r.user != source.user for r in credited))
        )
        is_own = reply.signed or reply.user in settled
        credited.append(reply if is_own else replace(reply, user=next(heirs, reply.user)))
    return credited


def _latest_answers(replies: Sequence[Reply]) -> dict[str, Reply]:
    """One a user, since a tool may keep every copy of a reply that was sent again."""
    answers: dict[str, Reply] = {}
    notes: dict[str, str] = {}
    for reply in replies:
        notes[reply.user] = reply.note or notes.get(reply.user, "")
        if reply.label is not None:
            answers[reply.user] = replace(reply, note=notes[reply.user])
    return answers


def _ticket(record: Record) -> str:
    return f"{record.id}-{record.asked_at:%Y%m%d%H%M%S%f}"
