"""How far a project's trial has come."""

from collections.abc import Mapping

from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.record import Record
from cuedrop.learning.record.statement import Statement
from cuedrop.trials import Plan


class TrialProgress(Copyable):
    """It stands still once the last planned answer is in."""

    def __init__(self) -> None:
        self.plan: Plan | None = None
        self.answers = 0
        self.ended_at: int | None = None  # The position of that answer in the log.
        # Each as it stood at its author's first answer. A later one could carry what they learned
        # in one arm into another, and would no longer be an interview alone.
        self.statements: dict[str | None, Statement] = {}

    @property
    def is_running(self) -> bool:
        return self.plan is not None and self.ended_at is None

    def track(
        self, earlier: Record, record: Record, stated: Mapping[str | None, Statement]
    ) -> None:
        if self.plan and self.ended_at is None and record.question.arm is not None:
            self.answers += (record.status == "answered") - (earlier.status == "answered")
            if record.status == "answered":
                self.statements.setdefault(record.annotator, stated.get(record.annotator, ()))
            if self.answers == self.plan.answers:
                self.ended_at = record.trail.position
