"""What a finished trial is judged on, and the scores of models refitted to parts of it."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cuedrop.cues import Codes, Floats
from cuedrop.evaluation import score
from cuedrop.learning import Follower, Record
from cuedrop.learning.models.scorer import Rows
from cuedrop.learning.record.history import History
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import MemoryLog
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
    taught: Mapping[int, Hashable] = field(default_factory=dict)
    """The known outcomes that every arm is given."""
    never_shown: Sequence[str] = ()

    def answers(self, arm: int) -> list[Record]:
        return [r for r in self.records if r.question.arm == arm and r.status == "answered"]

    def predictions(
        self, arm: int, answers: Sequence[Record], counts: Sequence[int]
    ) -> Iterator[Floats]:
        """The held-out probabilities of the arm's model after each rising count of `answers`."""
        journal = Journal(MemoryLog(), History())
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

    @property
    def costs(self) -> Floats:
        return self.learners[0].losses

    def score(self, probabilities: Floats, weights: Floats | None = None) -> Floats:
        """The plan's main score."""
        name = self.plan.score
        main = score(probabilities, self.labels, costs=self.costs, weights=weights, metrics=[name])
        return main[name]
