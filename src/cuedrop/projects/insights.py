"""The owner's slow numbers, worked out beside the labelling rather than in its way."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cuedrop import audit as auditing
from cuedrop.errors import CuedropError
from cuedrop.projects.cards import card_columns, hidden_names
from cuedrop.projects.curves import CurvePoint, Curves, Stopping
from cuedrop.projects.engine import Engine
from cuedrop.projects.history import Entry, answers_in_order


@dataclass(frozen=True)
class Insights:
    """With two classes a feature has one weight, and a positive one favours the second class."""

    answers: int
    audit: auditing.Audit | None
    weights: Mapping[str, tuple[float, ...]]
    curve: tuple[CurvePoint, ...]
    stopping: Stopping


class Analyst:
    """Works on a snapshot with learners of its own, and holds no lock that answering needs."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lock = threading.Lock()
        self._curves: Curves | None = None
        self._latest: tuple[list[Entry], Insights] | None = None

    def insights(self) -> Insights:
        with self._lock:
            pool = self._engine.pool()
            if self._curves is None or self._curves.pool is not pool:
                self._curves, self._latest = Curves(pool, self._engine.table), None
            entries = self._engine.store.entries()
            answers = answers_in_order(entries)
            if self._latest is None or self._latest[0] != answers:
                learner = pool.learner_after(entries)
                self._curves.follow(answers)
                insights = Insights(
                    answers=len(answers),
                    audit=self.audit(answers) if answers else None,
                    weights=learner.weights() if learner.is_fitted else {},
                    curve=self._curves.accuracy(),
                    stopping=self._curves.stopping(),
                )
                self._latest = answers, insights
            return self._latest[1]

    def audit(self, answers: Sequence[Entry]) -> auditing.Audit:
        if not answers:
            raise CuedropError("The project has no answers to audit yet. Label some rows first.")
        table, settings = self._engine.table, self._engine.settings
        with self._engine.store.reading() as history:
            truth = [history.taught.get(e.row) or history.held_out.get(e.row) for e in answers]
        unseen = set(table.names).difference(card_columns(table, settings))
        return auditing.audit_decisions(
            table.drop(*unseen).take([entry.row for entry in answers]),
            label=[entry.label for entry in answers],
            annotator=[entry.annotator for entry in answers],
            truth=truth if any(truth) else None,
            hidden=[hidden_names(entry, settings) for entry in answers],
            seed=settings.seed,
        )
