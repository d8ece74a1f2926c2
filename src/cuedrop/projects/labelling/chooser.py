"""Which question comes next."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property, partial

from cuedrop.errors import CuedropError, PoolExhaustedError
from cuedrop.learning.record.question import Question
from cuedrop.projects.errors import DoneError
from cuedrop.projects.labelling.due_rows import DueRows
from cuedrop.projects.labelling.practice import practice_due
from cuedrop.projects.labelling.shortlist import Shortlist
from cuedrop.projects.labelling.spot_checks import spot_check_due
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.setup import Setup
from cuedrop.projects.strategies import require_all
from cuedrop.trials import Assigner
from cuedrop.trials.assignment import seen_elsewhere


class Chooser:
    """Follows a history and changes nothing. It serves for as long as the setup stays the same.

    A model that is too slow to refit while someone waits gives its advice through `shortlist`.
    """

    def __init__(
        self, setup: Setup, history: ProjectHistory, shortlist: Callable[[], Future[list[int]]]
    ) -> None:
        self.setup = setup
        self._history = history
        self._due_rows = DueRows(history)
        advised = partial(Shortlist, shortlist)
        learner = setup.learner if setup.is_linear else setup.linear_learner(advised)
        self._learner = learner.following(history, uses_statements=setup.settings.uses_statements)

    def warm_up(self) -> None:
        self._check_can_ask()
        if self._learner.can_sample:
            _ = self._learner.belief.fitted

    def for_person(self, person: str) -> Question:
        """The first that is due of: a practice row, a spot check, a fixed row, a second opinion.

        Failing those, the sampler's choice. In a trial, the person's arm picks row and mask.
        """
        history = self._history
        if practice := practice_due(history, self.setup, person):
            return practice
        self._check_can_ask()
        arm = self._arm_for(person)
        row = spot_check = spot_check_due(history, person)
        if row is None:
            barred = set() if arm is None else seen_elsewhere(history, person, arm)
            row = self._due_rows.next_for(person, barred)
        question = self._propose(person, arm, row)
        if spot_check is not None:  # It looks like the arm's other questions, but counts for none.
            question = question._replace(arm=None, chance=None)
        if earlier := history.shown_to(person, question.row):
            # Another mask would show them more than either query says.
            then = earlier[-1].question
            question = question._replace(
                mask=earlier[-1].hidden, reason=then.reason, trains_on_shown=then.trains_on_shown
            )
        return question

    def for_team(self, team: str) -> Question:
        """The sampler's choice, for a shared queue."""
        self.check_can_queue()
        return self._propose(team)._replace(origin="queue")

    def check_can_queue(self) -> None:
        self._check_can_ask()
        if (in_trial := self._history.trial.is_running) or self.setup.settings.fixed_rows:
            study = "A running trial" if in_trial else "A fixed list of rows"
            raise CuedropError(
                f"{study} must know whom it asks, but a queue in another tool such as Label Studio "
                "is open to a whole team. Invite the people to cuedrop's own page instead."
            )

    def _check_can_ask(self) -> None:
        require_all(
            self.setup.settings, self.setup.plugins, in_trial=self._history.trial.is_running
        )

    def _arm_for(self, person: str) -> int | None:
        if not self._history.trial.is_running:
            return None
        if (arm := self._history.arm_for(person)) is None:
            raise DoneError("Your part in this study is done.", "budget")
        return arm

    def _propose(self, person: str, arm: int | None = None, row: int | None = None) -> Question:
        try:
            if arm is not None:
                return self._assigner.propose(person, arm, row, self._due_rows.full())
            return self._learner.propose(person, row=row)[0]
        except PoolExhaustedError:
            raise DoneError("No row is left to ask about.", "pool") from None

    @cached_property
    def _assigner(self) -> Assigner:
        trial = self._history.trial
        assert trial.plan is not None
        return Assigner(trial.plan, self.setup.arm_learners, self._history, trial.statements)
