"""How far a project's trial has come, and the result that it came to."""

from collections import Counter
from collections.abc import Hashable, Mapping

from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.log import Details
from cuedrop.learning.record.record import Record
from cuedrop.learning.record.statement import Statement
from cuedrop.trials import Plan

FEWEST_OF_A_CLASS = 2


def can_score_on(held_out: Mapping[int, Hashable]) -> bool:
    return sum(count >= FEWEST_OF_A_CLASS for count in Counter(held_out.values()).values()) >= 2


class TrialProgress(Copyable):
    """It stands still once the trial has ended or is abandoned."""

    def __init__(self) -> None:
        self.plan: Plan | None = None
        self.counted: set[int] = set()  # The queries whose answers count in an arm.
        # Each as it stood at its author's first answer. A later one could carry what they learned
        # in one arm into another, and would no longer be an interview alone.
        self.statements: dict[str | None, Statement] = {}
        self.ended_at: int | None = None  # The position at which the arms could first be compared.
        self.is_abandoned = False
        self.result: Details | None = None  # As it is stored.

    @property
    def is_over(self) -> bool:
        return self.ended_at is not None or self.is_abandoned

    @property
    def is_running(self) -> bool:
        return self.plan is not None and not self.is_over

    @property
    def missing(self) -> int:
        """How many of the planned answers are still to come."""
        return self.plan.answers - len(self.counted) if self.plan else 0

    def track(self, record: Record, stated: Mapping[str | None, Statement]) -> None:
        if not self.is_running:
            return
        self.counted.discard(record.id)
        if record.status == "answered" and record.question.arm is not None:
            self.counted.add(record.id)
            self.statements.setdefault(record.annotator, stated.get(record.annotator, ()))

    def end_if_complete(self, position: int, held_out: Mapping[int, Hashable]) -> None:
        if self.is_running and self.missing <= 0 and can_score_on(held_out):
            self.ended_at = position
