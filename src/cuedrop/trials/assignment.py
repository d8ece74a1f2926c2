"""Which arm asks each question. It follows from the seed and the history alone."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial
from zlib import crc32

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

    def arm_for(self, person: str) -> int | None:
        """The arm of this person's next question, or None if they have done their part."""
        plan = self._plan
        answered = sum(not _is_in(None, record) for record in self._history.answers_of(person))
        if plan.design == "blocks":
            # Only answers move a person on, so nobody can skip their way out of an arm.
            return self._drawn(answered // plan.block, crc32(person.encode()))
        records = [record for record in self._history.records() if not _is_in(None, record)]
        arrivals = list(dict.fromkeys([*(record.annotator for record in records), person]))
        arm = self._drawn(arrivals.index(person))
        in_arm = sum(_is_in(arm, record) and record.status == "answered" for record in records)
        return arm if answered < plan.most_a_person and in_arm < plan.answers_an_arm else None

    def seen_elsewhere(self, person: str, arm: int) -> set[int]:
        """The rows that this person has seen outside this arm, and so may not get in it."""
        theirs = (record for record in self._history.records() if record.annotator == person)
        return {record.row for record in theirs if not _is_in(arm, record)}

    def propose(self, person: str, arm: int, row: int | None = None) -> Question:
        """The arm's question about `row`, or about its own choice."""
        learner, as_heard = self._learners[arm], copy(self._history)
        as_heard.statements = self._statements(person, arm)
        learner.move_on_to(as_heard)
        [question] = learner.propose(person, row=row, among=self._open(person, arm))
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

    def _open(self, person: str, arm: int) -> Flags:
        """Arms do not compete for rows: what one has asked, another may ask of someone else."""
        closed = *self._history.outcomes.known(), *self._history.barred
        is_open = np.ones(len(self._learners[arm].table), dtype=bool)
        is_open[[*closed, *self.seen_elsewhere(person, arm)]] = False
        for record in self._history.records():
            is_in_reach = record.question.arm in (None, arm)
            is_held = is_in_reach and record.status in ("pending", "answered")
            if is_held or (record.status == "skipped" and record.annotator == person):
                is_open[record.row] = False
        return is_open

    def _drawn(self, turn: int, stream: int = 0) -> int:
        """Each round of turns holds every arm once, in an order of its own."""
        arms = len(self._plan.arms)
        rng = np.random.default_rng([self._plan.seed, stream, turn // arms, arms])
        return int(rng.permutation(arms)[turn % arms])


def _is_in(arm: int | None, record: Record) -> bool:
    return record.question.arm == arm
