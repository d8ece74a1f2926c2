"""How far a project's trial has come."""

from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.record import Record
from cuedrop.trials import Plan


class TrialProgress(Copyable):
    """It stands still once the last planned answer is in."""

    def __init__(self) -> None:
        self.plan: Plan | None = None
        self.answers = 0
        self.ended_at: int | None = None  # The position of that answer in the log.

    @property
    def is_running(self) -> bool:
        return self.plan is not None and self.ended_at is None

    def track(self, earlier: Record, record: Record) -> None:
        if self.plan and self.ended_at is None and record.question.arm is not None:
            self.answers += (record.status == "answered") - (earlier.status == "answered")
            if self.answers == self.plan.answers:
                self.ended_at = record.trail.position
