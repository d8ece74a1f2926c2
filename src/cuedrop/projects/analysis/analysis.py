"""The methods that tell the owner how the work is going."""

from typing import get_args

import polars as pl

from cuedrop.audit import Audit
from cuedrop.errors import require_count, unknown_name
from cuedrop.projects.analysis.agreement import disputed_rows, shared_rows
from cuedrop.projects.analysis.auditor import Auditor
from cuedrop.projects.analysis.insights import Analyst, Insights, curve_table
from cuedrop.projects.analysis.review import (
    Queue,
    Review,
    ReviewRow,
    checked_row,
    describe_row,
    log_ruling,
)
from cuedrop.projects.analysis.summary import Answer, Summary, describe_answer, noted, summarise
from cuedrop.projects.labels import match_class
from cuedrop.projects.state import ProjectPart
from cuedrop.projects.storage.tokens import Tokens


class Analysis(ProjectPart):
    _tokens: Tokens
    _analyst: Analyst

    def summary(self) -> Summary:
        return summarise(self._state.snapshot(), self._tokens.people())

    def insights(self) -> Insights:
        """Scores, their curve, advice on stopping, the audit and the weights. Slow, but cached."""
        return self._analyst.insights(self._state.snapshot())

    def curve(self) -> pl.DataFrame:
        """The held-out scores as the answers came in, beside those of the rivals."""
        return curve_table(self.insights())

    def audit(self) -> Audit:
        """Which attributes each person relies on, judged from what they were shown."""
        return Auditor().audit(self._state.snapshot())

    def answers(self, *, limit: int | None = None, offset: int = 0) -> list[Answer]:
        """Everyone's answers, the latest first."""
        snapshot = self._state.snapshot()
        latest = snapshot.history.opinions()[::-1][offset:][:limit]
        return [describe_answer(record, snapshot.setup) for record in latest]

    def notes(self, *, limit: int | None = None, offset: int = 0) -> list[Answer]:
        """The queries that have a note, answered or not, the latest first."""
        snapshot = self._state.snapshot()
        latest = noted(snapshot.history)[::-1][offset:][:limit]
        return [describe_answer(record, snapshot.setup) for record in latest]

    def review(
        self, queue: Queue = "disputed", *, limit: int | None = None, offset: int = 0
    ) -> Review:
        """Rows on which people differ, or whose answer the model doubts, or that have a ruling.

        A ruling moves its row from the first two queues to the last.
        """
        require_count("offset", offset, least=0)
        if limit is not None:
            require_count("limit", limit, least=0)
        snapshot, doubts = self._state.snapshot(), {}
        history = snapshot.history
        match queue:
            case "disputed":
                disputed = disputed_rows(shared_rows(history.opinions()))
                rows = [row for row in reversed(disputed) if history.ruling(row) is None]
            case "doubted":
                doubts = {doubt.row: doubt for doubt in self._analyst.doubts(snapshot)}
                rows = list(doubts)
            case "ruled":
                rows = [ruling.row for ruling in reversed(history.rulings())]
            case _:
                raise unknown_name("queue", queue, get_args(Queue))
        page = rows[offset:][:limit]
        described = (describe_row(row, snapshot.setup, history, doubts.get(row)) for row in page)
        return Review(len(rows), offset, tuple(described))

    def rule(self, row: int, label: object | None) -> ReviewRow:
        """Settle a row: the model learns `label` in place of its answers. None withdraws that."""
        setup = self._state.setup
        row = checked_row(row, setup)
        ruled = None if label is None else match_class(label, setup.settings.classes)
        log_ruling(self._store, row, ruled)
        with self._store.reading() as history:
            return describe_row(row, setup, history)
