"""The questions that the arms ask, and the rows that are open to each."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import partial

import numpy as np

from cuedrop.cues import Flags
from cuedrop.learning import Follower, Record
from cuedrop.learning.record.history import History
from cuedrop.learning.record.question import Question
from cuedrop.learning.record.statement import Statement
from cuedrop.trials.plan import Plan


class Assigner:
    """Asks on behalf of the arms. Each arm's learner is trained on that arm's answers alone.

    `frozen` holds the statements that count in the trial, whatever their authors have said since.
    """

    def __init__(
        self,
        plan: Plan,
        learners: Sequence[Follower],
        history: History,
        frozen: Mapping[str | None, Statement] | None = None,
    ) -> None:
        self._plan = plan
        self._history = history
        self._frozen = {} if frozen is None else frozen
        self._learners = [
            learner.following(history, partial(_is_in, arm)) for arm, learner in enumerate(learners)
        ]

    def propose(
        self, person: str, arm: int, row: int | None = None, closed: Collection[int] = ()
    ) -> Question:
        """The arm's question about `row`, or about its own choice of those not `closed`."""
        learner, as_heard = self._learners[arm], copy(self._history)
        as_heard.statements = self._statements(person, arm)
        learner.move_on_to(as_heard)
        among = open_rows(self._history, len(learner.table), person, arm, closed)
        [question] = learner.propose(person, row=row, among=among)
        return question._replace(arm=arm, chance=1 / len(self._learners))

    def _statements(self, person: str, arm: int) -> dict[str | None, Statement]:
        """An arm that uses any hears this person, and those who have answered in it."""
        if not self._plan.arms[arm].uses_statements:
            return {}
        return {
            name: statement
            for name, statement in {**self._history.statements, **self._frozen}.items()
            if name == person or any(_is_in(arm, one) for one in self._history.answers_of(name))
        }


def seen_elsewhere(history: History, person: str, arm: int) -> set[int]:
    """The rows that this person has seen outside this arm, and so may not get in it."""
    theirs = (record for record in history.records() if record.annotator == person)
    return {record.row for record in theirs if not _is_in(arm, record)}


def open_rows(history: History, rows: int, person: str, arm: int, closed: Collection[int]) -> Flags:
    """Arms do not compete for rows: what one has asked, another may ask of someone else."""
    seen = seen_elsewhere(history, person, arm)
    is_open = np.ones(rows, dtype=bool)
    is_open[[*history.outcomes.known(), *history.barred, *closed, *seen]] = False
    for record in history.records():
        is_in_reach = record.question.arm in (None, arm)
        is_held = is_in_reach and record.status in ("pending", "answered")
        if is_held or (record.status == "skipped" and record.annotator == person):
            is_open[record.row] = False
    return is_open


def _is_in(arm: int, record: Record) -> bool:
    return record.question.arm == arm
