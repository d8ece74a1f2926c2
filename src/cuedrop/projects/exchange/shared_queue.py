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
from cuedrop.projects.labelling.cards import Card, make_card
from cuedrop.projects.labelling.desk import release_abandoned
from cuedrop.projects.labelling.invitations import Invitations
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.workspace import Workspace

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
        user, *rest = str(record.remarks.source).split(_TAB)
        return cls(user, rest[0], int(rest[1])) if rest else cls(user)


class SharedQueue:
    """The learner takes the whole team for one annotator, with one hiding policy and one budget.

    A query goes by a ticket, which no other query has, even in a copy of the project.
    """

    def __init__(self, workspace: Workspace, team: str) -> None:
        with workspace.store.reading():
            workspace.chooser().check_can_queue()
        self._workspace = workspace
        self._team = Invitations(workspace.store).known_as(team)

    def fill(self, size: int) -> dict[str, Card]:
        """Ask until `size` queries wait, or the budget or the pool ends. Give all that wait."""
        self._workspace.chooser()  # Built before the transaction, so that no other process waits.
        with self._workspace.writing() as (journal, setup):
            history = journal.history
            waiting = self._with_status(history, "pending")
            if (budget := setup.settings.budget) is not None:
                left = max(0, budget - len(self._with_status(history, "answered")))
                size = min(size, left)
                for record in waiting[left:]:  # Second opinions, say, have used up their places.
                    journal.release(record.id)
            release_abandoned(journal)
            with suppress(DoneError):
                for _ in range(size - len(waiting)):
                    journal.ask(self._workspace.chooser().for_team(self._team))
            waiting = self._with_status(history, "pending")
            return {_ticket(record): make_card(record, setup, history) for record in waiting}

    def settle(self, replies: Mapping[str, Sequence[Reply]]) -> None:
        """Make the log agree with all the replies that these tickets now have, oldest first."""
        with self._workspace.store.writing() as journal:
            # For each ticket its query, then the copies: one for each further user who answered.
            families = defaultdict(list)
            for record in self._queued(journal.history):
                families[_ticket(journal.history[_first(record)])].append(record)
            for ticket, family in families.items():
                if ticket in replies:
                    _settle(journal, family, replies[ticket])

    def withdraw(self, series: Collection[str], remaining: Collection[str]) -> int:
        """Withdraw the answers from these series whose tickets do not remain, and count them."""
        with self._workspace.store.writing() as journal:
            gone = [
                record
                for record in self._with_status(journal.history, "answered")
                if _Source.of(record).series in series
                and _ticket(journal.history[_first(record)]) not in remaining
            ]
            for record in gone:
                journal.release(record.id)
        return len(gone)

    def called_off(self) -> list[str]:
        """The tickets that nobody should be offered any more."""
        with self._workspace.store.reading() as history:
            return [_ticket(record) for record in self._with_status(history, "released")]

    def count_answers(self) -> int:
        with self._workspace.store.reading() as history:
            return len(self._with_status(history, "answered"))

    def _queued(self, history: History) -> list[Record]:
        queued = (record for record in history.records() if record.origin == "queue")
        return [record for record in queued if record.question.asked_of == self._team]

    def _with_status(self, history: History, status: Status) -> list[Record]:
        return [record for record in self._queued(history) if record.status == status]


def _settle(journal: ProjectJournal, family: Sequence[Record], replies: Sequence[Reply]) -> None:
    first, saved = family[0], [record for record in family if record.status == "answered"]
    answers = _latest_answers(_credited(replies, saved))
    for record in saved:
        if (reply := answers.pop(_Source.of(record).user, None)) is not None:
            journal.revise(record.id, reply.label)
            journal.note(record.id, reply.note)
        elif record is first and not replies:
            journal.retract(record.id)
        else:
            journal.release(record.id)
    for reply in answers.values():
        is_taken = journal.history[first.id].status == "answered"
        record = journal.ask(first.question._replace(copy_of=first.id)) if is_taken else first
        _save(journal, record.id, reply)
    if replies and journal.history[first.id].status == "pending":
        _save(journal, first.id, replies[-1])


def _save(journal: ProjectJournal, query: int, reply: Reply) -> None:
    source = _TAB.join([reply.user, reply.series, str(reply.number)])
    if reply.label is None:
        journal.skip(query, seconds=reply.seconds, by=reply.name, source=source)
    else:
        journal.answer(query, reply.label, seconds=reply.seconds, by=reply.name, source=source)
    journal.note(query, reply.note)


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


def _first(record: Record) -> int:
    return record.question.copy_of or record.id


def _ticket(record: Record) -> str:
    return f"{record.id}-{record.trail.asked_at:%Y%m%d%H%M%S%f}"
