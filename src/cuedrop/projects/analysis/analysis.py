"""The methods that tell the owner how the work is going."""

from cuedrop.audit import Audit
from cuedrop.projects.analysis.insights import Analyst, Insights, audit_answers
from cuedrop.projects.analysis.summary import Answer, Summary, describe_answer, summarise
from cuedrop.projects.state import ProjectPart
from cuedrop.projects.storage.tokens import Tokens


class Analysis(ProjectPart):
    _tokens: Tokens
    _analyst: Analyst

    def summary(self) -> Summary:
        return summarise(self._state.snapshot(), self._tokens.people())

    def insights(self) -> Insights:
        """The audit, the weights, the accuracy curve and advice on stopping. Slow, but cached."""
        return self._analyst.insights(self._state.snapshot())

    def audit(self) -> Audit:
        """Which attributes each person relies on, judged from what they were shown."""
        return audit_answers(self._state.snapshot())

    def answers(self, *, limit: int | None = None) -> list[Answer]:
        """Everyone's answers, the latest first."""
        with self._store.reading() as history:
            latest = history.answers()[::-1][:limit]
        setup = self._state.setup
        return [describe_answer(record, setup) for record in latest]

    def notes(self, *, limit: int | None = None) -> list[Answer]:
        """The queries that have a note, answered or not, the latest first."""
        noted = [record for record in reversed(self._store.records()) if record.note]
        setup = self._state.setup
        return [describe_answer(record, setup) for record in noted[:limit]]
