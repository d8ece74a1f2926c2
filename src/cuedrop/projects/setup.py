"""A project's table under its settings, and the learners that go with them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning import Follower, Learner, Sampler, Scorer, get_sampler
from cuedrop.learning.arrays import Indices
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.trainer import RecordFilter
from cuedrop.learning.record.visibility import Visibility
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.settings import OWN_MODEL, Settings
from cuedrop.projects.strategies import loadable
from cuedrop.tables import Table
from cuedrop.tables.likeness import cases_of

LINEAR_MODELS = ("annotator-aware", "logistic")
_ROWS_CHECKED = 100


@dataclass(frozen=True, eq=False)
class Setup:
    """New rows or settings make a new one."""

    table: Table
    settings: Settings
    classifier: object = None
    """The user's own model, which no file keeps."""
    plugins: frozenset[str] = frozenset()
    """The `module:Name`s that the user has named, and which may therefore be imported."""
    withdrawn: frozenset[int] = frozenset()
    """These rows keep their places and their text, but hold no values."""

    @cached_property
    def standing(self) -> Indices:
        """The rows that are not withdrawn."""
        return np.delete(np.arange(len(self.table)), list(self.withdrawn))

    @cached_property
    def standing_table(self) -> Table:
        return self.table.take(self.standing) if self.withdrawn else self.table

    @cached_property
    def cases(self) -> Indices:
        """For each row, the first row of its case. A case is taught, or held out, as a whole."""
        table, group = self.standing_table, self.settings.group_column
        attributes = [table[column.name] for column in self.visibility.attributes]
        cases = np.arange(len(self.table))
        cases[self.standing] = self.standing[cases_of(attributes, table[group] if group else None)]
        return cases

    @cached_property
    def visibility(self) -> Visibility:
        return Visibility(self.table, **self.settings.column_roles())

    def key(self, row: int) -> str | None:
        """The row's id, as written, if the project has an id column."""
        column = self.settings.id_column
        return None if column is None else self.table[column].text(row)

    @property
    def is_linear(self) -> bool:
        return self.settings.model in LINEAR_MODELS

    @cached_property
    def learner(self) -> Follower:
        """One with no history. Those that are `following` one share its encoded rows."""
        return self._learner(**self._strategy())

    def linear_learner(self, advised: Callable[[Sampler], Sampler]) -> Follower:
        """Like `learner`, but with a model that is quick, and with advice for its sampler."""
        strategy = loadable(self._strategy(), self.plugins)
        sampler = advised(get_sampler(strategy.get("sampler", "entropy")))
        return self._learner(**strategy | {"sampler": sampler, "model": None})

    @cached_property
    def arm_learners(self) -> list[Follower]:
        """Like `learner`, for each arm of the trial."""
        plan = self.settings.plan
        return [self._learner(**arm.strategy) for arm in plan.arms] if plan else []

    def _strategy(self) -> dict[str, object]:
        settings = self.settings
        is_own = settings.model.startswith(OWN_MODEL)
        if is_own and self.classifier is None:
            raise CuedropError(
                f"This project's model is your {settings.model.removeprefix(OWN_MODEL)}, and a "
                "project's file holds no code. Pass it again: Project.open(path, model=...)."
            )
        model = self.classifier if is_own else settings.model
        return {"sampler": settings.sampler, "hiding": settings.hiding, "model": model}

    def _learner(self, **strategy: object) -> Follower:
        settings = self.settings
        learner = Learner(
            self.table,
            Classes(settings.classes, settings.ordered),
            **loadable(strategy, self.plugins),
            struck=settings.struck,
            base_rate=settings.base_rate,
            costs=settings.costs,
            seed=settings.seed,
            **settings.column_roles(),
        )
        return learner.without(self.withdrawn) if self.withdrawn else learner


def check_with_a_learner(table: Table, settings: Settings, classifier: object) -> None:
    """Let the learner refuse what it cannot work with, before anything is stored."""
    _ = Setup(table.take(range(min(len(table), _ROWS_CHECKED))), settings, classifier).learner


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A project at one moment. Any thread may work on it, and keeps no annotator waiting."""

    setup: Setup
    history: ProjectHistory

    def learner(self, counts: RecordFilter | None = None) -> Follower:
        """A learner of one's own, trained on the outcomes and the answers that `counts` accepts."""
        uses_statements = self.setup.settings.uses_statements
        return self.setup.learner.following(self.history, counts, uses_statements=uses_statements)

    def interview_alone(self) -> Scorer | None:
        """The statements with equal weights, whether or not the project's model uses them."""
        if not any(self.history.statements.values()):
            return None
        return self.setup.learner.following(self.history, lambda _: False).belief.interview

    def fitted(self) -> Follower:
        learner, settings = self.learner(), self.setup.settings
        if not learner.is_fitted:
            raise CuedropError(
                "There is no model yet. Answers or outcomes of two classes give one. "
                "Label more rows first."
                + " Or state some cues."
                * (settings.uses_statements and settings.model == "annotator-aware")
            )
        return learner
