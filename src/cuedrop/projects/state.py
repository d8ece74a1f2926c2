"""A project in memory: its history, its table, and the learner that follows them."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.learning import Learner
from cuedrop.learning.models.trainer import RecordFilter
from cuedrop.learning.queries.visibility import Visibility
from cuedrop.projects.settings import OWN_MODEL, Settings
from cuedrop.projects.storage.history import ProjectHistory
from cuedrop.projects.storage.store import Store
from cuedrop.tables import Table


@dataclass(frozen=True, eq=False)
class Setup:
    """A table under some settings. New rows or settings make a new one."""

    table: Table
    settings: Settings
    classifier: object = None
    """The user's own model, which no file keeps."""

    @cached_property
    def visibility(self) -> Visibility:
        return Visibility(self.table, **self.settings.column_roles())

    def key(self, row: int) -> str | None:
        """The row's id, as written, if the project has an id column."""
        column = self.settings.id_column
        return None if column is None else self.table[column].text(row)

    @cached_property
    def learner(self) -> Learner:
        """One with no history. Those that are `following` one share its encoded rows."""
        settings = self.settings
        is_own = str(settings.model).startswith(OWN_MODEL)
        if is_own and self.classifier is None:
            raise CuedropError(
                f"This project's model is your {settings.model.removeprefix(OWN_MODEL)}, and a "
                "project's file holds no code. Pass it again: Project.open(path, model=...)."
            )
        return Learner(
            self.table,
            settings.classes,
            sampler=settings.sampler,
            hiding=settings.hiding,
            model=self.classifier if is_own else settings.model,
            base_rate=settings.base_rate,
            costs=settings.costs,
            seed=settings.seed,
            **settings.column_roles(),
        )


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A project at one moment. Any thread may work on it, and keeps no annotator waiting."""

    setup: Setup
    history: ProjectHistory

    def learner(self, counts: RecordFilter | None = None) -> Learner:
        """A learner of one's own, trained on the outcomes and the answers that `counts` accepts."""
        return self.setup.learner.following(self.history, counts)

    def fitted(self) -> Learner:
        learner = self.learner()
        if not learner.is_fitted:
            raise CuedropError(
                "There is no model yet: it needs answers of two classes. Label more rows first."
            )
        return learner


class ProjectState:
    """Loads the table and builds the learner when first needed: an invitation needs neither."""

    def __init__(self, path: Path, classifier: object = None) -> None:
        self.store = Store(path)
        self.classifier = classifier
        self._history: ProjectHistory | None = None
        self._batches = 0
        self._setup: Setup | None = None
        self._live: tuple[Setup, Learner] | None = None

    @property
    def settings(self) -> Settings:
        with self.store.reading() as history:
            return history.settings

    @property
    def setup(self) -> Setup:
        with self.store.reading() as history:
            # After a failed write the history is read afresh, and may have lost a batch.
            if self._setup is None or self._history is not history:
                self._setup = Setup(self.store.table_batch(0), history.settings, self.classifier)
                self._history, self._batches = history, 1
            while self._batches < history.table_batches:
                table = self._setup.table.extended(self.store.table_batch(self._batches))
                self._setup = replace(self._setup, table=table)
                self._batches += 1
            if self._setup.settings is not history.settings:
                self._setup = Setup(self._setup.table, history.settings, self.classifier)
            return self._setup

    def learner(self) -> Learner:
        """The learner that follows the file. Use it only inside `store.reading` or `writing`.

        Call this before a transaction too, so that no other process waits while it is built.
        """
        with self.store.reading() as history:
            setup = self.setup
            if self._live is None or self._live[0] is not setup:
                self._live = setup, setup.learner.following(history)
            return self._live[1]

    def snapshot(self) -> Snapshot:
        with self.store.reading() as history:
            return Snapshot(self.setup, history.copy())


class ProjectPart:
    """`Project` is made of several parts, one for each kind of work, which share its state."""

    _state: ProjectState

    @property
    def _store(self) -> Store:
        return self._state.store
