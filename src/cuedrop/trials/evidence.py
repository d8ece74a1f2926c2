"""What a finished trial is judged on, and the scores of models refitted to parts of it."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cuedrop.cues import Codes, Floats
from cuedrop.evaluation import METRICS, score
from cuedrop.evaluation.metrics import metric_for_decisions
from cuedrop.evaluation.rivals import Rival, meet_rivals, outcomes_alone
from cuedrop.learning import Follower, Record
from cuedrop.learning.models.scorer import Rows
from cuedrop.learning.record.history import History
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import MemoryLog
from cuedrop.learning.record.statement import Statement
from cuedrop.trials.plan import Plan


@dataclass(frozen=True, kw_only=True, eq=False)
class Evidence:
    plan: Plan
    learners: Sequence[Follower]
    """One for each arm, all on one table. Their own histories play no part."""
    records: Sequence[Record]
    """The trial's queries in the order asked, none of them about a held-out row."""
    held_out: Rows
    labels: Codes
    """The held-out rows' true classes, by position."""
    cases: Codes | None = None
    """The held-out rows that share one of these are lucky or unlucky together."""
    taught: Mapping[int, Hashable] = field(default_factory=dict)
    """The known outcomes that every arm is given."""
    never_shown: Sequence[str] = ()
    statements: Mapping[str | None, Statement] = field(default_factory=dict)
    """What each person had stated when they first answered."""

    def answers(self, arm: int) -> list[Record]:
        return [r for r in self.records if r.question.arm == arm and r.status == "answered"]

    def statements_in(self, arm: int, answers: Sequence[Record]) -> dict[str | None, Statement]:
        """Those that the arm starts from, if these are its answers."""
        return self._statements_of(answers) if self.plan.arms[arm].uses_statements else {}

    def predictions(
        self, arm: int, answers: Sequence[Record], counts: Sequence[int]
    ) -> Iterator[Floats]:
        """The held-out probabilities of the arm's model after each rising count of `answers`."""
        journal = _journal_with(self.statements_in(arm, answers))
        journal.set_outcomes(taught=self.taught)
        learner = self.learners[arm].following(journal.history)
        for count in counts:
            for record in answers[journal.history.query_count : count]:
                journal.bring_in(record.question._replace(mask=record.hidden), record.label)
            if learner.is_fitted:
                yield learner.snapshot().probabilities(self.held_out)
            else:
                seen = 1 + np.bincount(learner.observations.labels, minlength=len(learner.classes))
                yield np.tile(seen / seen.sum(), (len(self.labels), 1))

    def final_predictions(self, arm: int) -> Floats:
        answers = self.answers(arm)
        return next(self.predictions(arm, answers, [len(answers)]))

    def rivals_of(self, chances: Floats) -> tuple[Rival, ...]:
        """As these held-out probabilities meet them. The interview is that of all who answered."""
        learner = self.learners[0]
        answers = [record for record in self.records if record.status == "answered"]
        stated = learner.following(_journal_with(self._statements_of(answers)).history)
        models = {
            "outcomes_alone": outcomes_alone(learner, self.taught),
            "interview_alone": stated.belief.interview,
        }
        return meet_rivals(
            chances,
            self.labels,
            classes=learner.classes,
            costs=self.costs,
            cases=self.cases,
            metric=self.decided_by,
            models={name: one.probabilities(self.held_out) for name, one in models.items() if one},
            taught=len(self.taught),
        )

    @property
    def decided_by(self) -> str:
        """The score by which decisions are judged."""
        is_own = METRICS[self.plan.score].judges == "decisions"
        return self.plan.score if is_own else metric_for_decisions(self.costs)

    @property
    def span(self) -> float:
        """From the worst that the main score can be to the best."""
        spans = {"cost": float(self.costs.max()), "brier": 1 + (len(self.costs) > 2)}
        return spans.get(self.plan.score, 1)

    @property
    def costs(self) -> Floats:
        return self.learners[0].losses

    def score(self, probabilities: Floats, weights: Floats | None = None) -> Floats:
        """The plan's main score."""
        name = self.plan.score
        main = score(probabilities, self.labels, costs=self.costs, weights=weights, metrics=[name])
        return main[name]

    def _statements_of(self, answers: Sequence[Record]) -> dict[str | None, Statement]:
        people = {record.annotator for record in answers}
        return {name: own for name, own in self.statements.items() if own and name in people}


def _journal_with(statements: Mapping[str | None, Statement]) -> Journal[History]:
    journal = Journal(MemoryLog(), History())
    for name, statement in statements.items():
        journal.state(name, statement)
    return journal
