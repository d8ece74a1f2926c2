"""The owner's slow numbers, worked out beside the labelling rather than in its way."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass

from cuedrop import audit as auditing
from cuedrop.errors import CuedropError
from cuedrop.learning import Record
from cuedrop.projects.analysis.curves import CurvePoint, Curves, Stopping
from cuedrop.projects.state import Snapshot
from cuedrop.tables import Table


@dataclass(frozen=True)
class Insights:
    """With two classes a feature has one weight, and a positive one favours the second class."""

    answers: int
    audit: auditing.Audit | None
    weights: Mapping[str, tuple[float, ...]]
    curve: tuple[CurvePoint, ...]
    stopping: Stopping


class Analyst:
    """Keeps the latest insights, and the fits behind them that still hold."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._curves: Curves | None = None
        self._latest: tuple[list[Record], Insights] | None = None

    def insights(self, snapshot: Snapshot) -> Insights:
        with self._lock:
            if self._curves is None or self._curves.snapshot.setup is not snapshot.setup:
                self._curves, self._latest = Curves(snapshot), None
            answers = snapshot.history.answers()
            if self._latest is None or self._latest[0] != answers:
                learner = snapshot.learner()
                self._curves.follow(snapshot)
                insights = Insights(
                    answers=len(answers),
                    audit=audit_answers(snapshot) if answers else None,
                    weights=learner.weights() if learner.is_fitted else {},
                    curve=self._curves.accuracy(),
                    stopping=self._curves.stopping(),
                )
                self._latest = answers, insights
            return self._latest[1]


def audit_answers(snapshot: Snapshot) -> auditing.Audit:
    setup, history = snapshot.setup, snapshot.history
    if not (answers := history.answers()):
        raise CuedropError("The project has no answers to audit yet. Label some rows first.")
    truth = [history.taught.get(r.row) or history.held_out.get(r.row) for r in answers]
    return auditing.audit_decisions(
        Table.from_columns(setup.visibility.columns).take([record.row for record in answers]),
        label=[record.label for record in answers],
        annotator=[record.annotator for record in answers],
        truth=truth if any(truth) else None,
        hidden=[record.hidden for record in answers],
        seed=setup.settings.seed,
    )
