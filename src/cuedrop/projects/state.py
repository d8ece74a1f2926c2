"""A project in memory: its history, its table, and the learner that follows them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from pathlib import Path
from typing import Any, TypeVar, cast

from cuedrop.errors import CuedropError
from cuedrop.learning import Learner, get_sampler
from cuedrop.learning.models.trainer import RecordFilter
from cuedrop.learning.record.visibility import Visibility
from cuedrop.projects.settings import OWN_MODEL, Settings
from cuedrop.projects.shortlist import Shortlist
from cuedrop.projects.storage.history import ProjectHistory
from cuedrop.projects.storage.store import Store
from cuedrop.projects.strategies import loadable
from cuedrop.projects.worker import Worker
from cuedrop.tables import Table

T = TypeVar("T")

LINEAR_MODELS = ("annotator-aware", "logistic")


@dataclass(frozen=True, eq=False)
class Setup:
    """A table under some settings. New rows or settings make a new one."""

    table: Table
    settings: Settings
    classifier: object = None
    """The user's own model, which no file keeps."""
    plugins: frozenset[str] = frozenset()
    """The `module:Name`s that the user has named, and which may therefore be imported."""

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
        return self._learner(**self._strategy())

    @property
    def is_linear(self) -> bool:
        return self.settings.model in LINEAR_MODELS

    def asking_learner(self, worker: Worker) -> Learner:
        """The learner that annotators wait for. A slow model advises it from the worker."""
        if self.is_linear:
            return self.learner
        strategy = loadable(self._strategy(), self.plugins)
        quick = get_sampler(strategy.get("sampler", "entropy"))
        return self._learner(**strategy | {"sampler": Shortlist(worker, quick), "model": None})

    @cached_property
    def arm_learners(self) -> list[Learner]:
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

    def _learner(self, **strategy: object) -> Learner:
        settings = self.settings
        return Learner(
            self.table,
            settings.classes,
            **loadable(strategy, self.plugins),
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

    def __init__(
        self,
        path: Path,
        classifier: object,
        plugins: frozenset[str],
        open_project: Callable[..., Any],
    ) -> None:
        self.store = Store(path)
        self.classifier = classifier
        self.plugins = plugins
        self.worker = Worker(
            lambda: partial(open_project, path, model=self.classifier, plugins=self.plugins)
        )
        self._history: ProjectHistory | None = None
        self._batches = 0
        self._setup: Setup | None = None
        self._live: dict[Callable[..., object], tuple[Setup, Any]] = {}

    def use_code(self, classifier: object, plugins: frozenset[str]) -> None:
        """Take the user's own code, which the worker too must be given anew."""
        if classifier is not self.classifier or plugins != self.plugins:
            self.classifier, self.plugins = classifier, plugins
            self.worker.stop()

    @property
    def settings(self) -> Settings:
        with self.store.reading() as history:
            return history.settings

    @property
    def setup(self) -> Setup:
        with self.store.reading() as history:
            # After a failed write the history is read afresh, and may have lost a batch.
            if self._setup is None or self._history is not history:
                self._setup = self._set_up(self.store.table_batch(0), history.settings)
                self._history, self._batches = history, 1
            while self._batches < history.table_batches:
                table = self._setup.table.extended(self.store.table_batch(self._batches))
                self._setup = replace(self._setup, table=table)
                self._batches += 1
            if self._setup.settings is not history.settings or self._setup.plugins != self.plugins:
                self._setup = self._set_up(self._setup.table, history.settings)
            return self._setup

    def setup_of(self, earlier: ProjectHistory) -> Setup:
        """The table and the settings as they were at an earlier moment."""
        batches = map(self.store.table_batch, range(earlier.table_batches))
        return Setup(reduce(Table.extended, batches), earlier.settings)

    def _set_up(self, table: Table, settings: Settings) -> Setup:
        return Setup(table, settings, self.classifier, self.plugins)

    def learner(self) -> Learner:
        """The learner that follows the file. Use it only inside `store.reading` or `writing`.

        Call this before a transaction too, so that no other process waits while it is built.
        """
        return self.live(self._asking_learner)

    def _asking_learner(self, setup: Setup, history: ProjectHistory) -> Learner:
        return setup.asking_learner(self.worker).following(history)

    def live(self, build: Callable[[Setup, ProjectHistory], T]) -> T:
        """Something that follows the file, built again only when the setup changes."""
        with self.store.reading() as history:
            setup = self.setup
            if build not in self._live or self._live[build][0] is not setup:
                self._live[build] = setup, build(setup, history)
            return cast(T, self._live[build][1])

    def snapshot(self) -> Snapshot:
        with self.store.reading() as history:
            return Snapshot(self.setup, history.copy())


class ProjectPart:
    """`Project` is made of several parts, one for each kind of work, which share its state."""

    _state: ProjectState

    @property
    def _store(self) -> Store:
        return self._state.store
