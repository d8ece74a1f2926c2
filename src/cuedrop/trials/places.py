"""The arm in which a person works next. It follows from the seed and the history alone."""

from collections import Counter
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from cuedrop.learning.record.history import History
from cuedrop.trials.plan import Plan


@dataclass(frozen=True)
class Places:
    """Where people are randomised whole, a person takes a place in an arm by answering in it."""

    plan: Plan
    history: History
    budget: int | None = None
    """The most answers that one person can give in the trial."""
    host: str | None = None
    """Their page opens by itself, which is no sign that they will answer."""

    def arm_for(self, person: str) -> int | None:
        """The arm of this person's next question, or None if they have done their part."""
        plan = self.plan
        own = [r.question.arm for r in self.history.answers_of(person)]
        arms = [arm for arm in own if arm is not None]
        if plan.design == "blocks":
            # Only answers move a person on, so nobody can skip their way out of an arm.
            turn = len(arms) // plan.block
            return self._order(turn, crc32(person.encode()))[turn % len(plan.arms)]
        if not arms:
            return self._arm_of_newcomer(person)
        has_room = len(arms) < plan.most_a_person and self.room()[arms[0]] > 0
        return arms[0] if has_room else None

    def room(self) -> list[int]:
        """How many more answers each arm can take, where people are randomised whole."""
        given = Counter(r.question.arm for r in self.history.records() if r.status == "answered")
        return [max(0, self.plan.answers_an_arm - given[arm]) for arm in range(len(self.plan.arms))]

    def _arm_of_newcomer(self, person: str) -> int | None:
        """The arm that they have seen, while it has a place. Else the one with fewest people."""
        plan, placed, looking, seen = self.plan, {}, {}, None
        for record in self.history.records():
            if (arm := record.question.arm) is None:
                continue
            if record.annotator == person:
                seen = arm
            elif record.status == "answered":
                placed[record.annotator] = arm
            elif record.status == "pending" and record.annotator != self.host:
                looking[record.annotator] = arm
        taken, expected = Counter(placed.values()), Counter((looking | placed).values())
        each, room = min(plan.most_a_person, self.budget or plan.answers), self.room()
        unfilled = [arm for arm in self._order(expected.total()) if room[arm]]
        # No arm gets more people than it needs while another has too few.
        free = [arm for arm in unfilled if taken[arm] * each < plan.answers_an_arm] or unfilled
        return seen if seen in free else min(free, key=expected.__getitem__, default=None)

    def _order(self, turn: int, stream: int = 0) -> list[int]:
        """Each round of turns holds every arm once, in an order of its own."""
        arms = len(self.plan.arms)
        rng = np.random.default_rng([self.plan.seed, stream, turn // arms, arms])
        return [int(arm) for arm in rng.permutation(arms)]
