"""A labelling project in one file."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cuedrop.plugins import names_a_module
from cuedrop.projects import settings as options
from cuedrop.projects.analysis.analysis import Analysis
from cuedrop.projects.analysis.insights import Analyst
from cuedrop.projects.exchange.exchange import Exchange
from cuedrop.projects.exchange.files import PathLike, table_of
from cuedrop.projects.exchange.new_rows import warn_of_unfit_ids
from cuedrop.projects.exchange.split import split_outcomes
from cuedrop.projects.labelling.answering import Answering
from cuedrop.projects.labelling.asking import check_can_ask
from cuedrop.projects.labelling.invitations import Invitations
from cuedrop.projects.labelling.shared_queue import SharedQueue
from cuedrop.projects.settings import Settings
from cuedrop.projects.shortlist import draw_up
from cuedrop.projects.state import ProjectState, Setup
from cuedrop.projects.storage.file_format import refuse_to_overwrite
from cuedrop.projects.storage.store import Store
from cuedrop.projects.storage.tokens import Tokens
from cuedrop.projects.strategies import load_given
from cuedrop.projects.trial import Referee, check_can_start, settings_of_arm
from cuedrop.tables import Table
from cuedrop.trials import TrialResult

_ROWS_CHECKED = 100
_FEW_QUERIES, _FEW_ROWS = 200, 10_000


class Project(Answering, Invitations, Exchange, Analysis):
    """A table, its settings and a log of every query and answer, in one SQLite file.

    Threads may share a project, and processes may share its file. Whatever a method changes is on
    disk when it returns.
    """

    def __init__(self, path: PathLike, *, model: Any = None, plugins: Iterable[str] = ()) -> None:
        self.path = Path(path).expanduser().absolute()
        named = frozenset([plugins] if isinstance(plugins, str) else plugins)
        self._state = ProjectState(self.path, options.own_classifier(model), named, Project)
        self._referee = Referee(self._state)
        self._tokens = Tokens(self._store)
        self._analyst = Analyst()
        try:
            self.id = str(self._store.get_property("id"))
            options.check_same_model(self.settings, model)
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, path: PathLike, data: Any, classes: Sequence[str], **settings: Any) -> Self:
        """Start a project on a frame, a Table or a table's file. The options are `Settings`'."""
        path = Path(path).expanduser()
        refuse_to_overwrite(path)
        table = table_of(data)
        chosen = options.resolved({"classes": classes, **settings}, table)
        if chosen.id_column is not None:
            table = table.with_kinds({chosen.id_column: "id"})
            warn_of_unfit_ids(table[chosen.id_column])
        plugins = load_given(chosen, settings)
        outcomes = split_outcomes(table, chosen)
        check_can_start(chosen, len(table), outcomes)
        classifier = options.own_classifier(settings.get("model"))
        _check_with_a_learner(table, chosen, classifier)
        Store.create(path, table, options.to_json(chosen), outcomes)
        return cls(path, model=classifier, plugins=plugins)

    @classmethod
    def open(cls, path: PathLike, *, model: Any = None, plugins: Iterable[str] = ()) -> Self:
        """Open a project. Its file holds no code, so what it needs of yours is passed again.

        Args:
            model: your own classifier, if it was made with one.
            plugins: each `module:Name` that it may import in order to ask.
        """
        return cls(path, model=model, plugins=plugins)

    def backup(self, path: PathLike) -> None:
        """Copy the project, with every answer so far, to a new file. Labelling may go on."""
        self._store.copy_to(Path(path).expanduser())

    def close(self) -> None:
        self._state.worker.stop()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Project {str(self.path)!r}>"

    @property
    def settings(self) -> Settings:
        return self._state.settings

    @property
    def table(self) -> Table:
        return self._state.setup.table

    @property
    def plugins(self) -> list[str]:
        """Each `module:Name` that the user has named, and must name again to open and ask."""
        return sorted(filter(names_a_module, self._state.plugins))

    @property
    def in_trial(self) -> bool:
        """Whether a trial is still collecting its answers."""
        with self._store.reading() as history:
            return history.in_trial

    def configure(self, **changes: Any) -> None:
        """Change settings from now on. Those that earlier answers rest on cannot change."""
        self._configure(changes, given=changes)

    def trial(self) -> TrialResult:
        """The trial's progress while it runs, and its result once the planned answers are in."""
        return self._referee.result()

    def go_on_with(self, arm: str) -> None:
        """After the trial, ask as this arm did."""
        with self._store.reading() as history:
            changes = settings_of_arm(history, arm)
        self._configure(changes, given=())

    def _configure(self, changes: Mapping[str, Any], given: Iterable[str]) -> None:
        """`given` are the settings whose values the user typed, and not the file."""
        table = self.table
        classifier = options.own_classifier(changes.get("model"))
        if classifier is None and "model" not in changes:
            classifier = self._state.classifier
        with self._store.writing() as history:
            current = history.settings
            wanted = options.resolved({**vars(current), **changes}, table)
            options.check_changes(current, wanted, in_trial=history.in_trial)
            plugins = self._state.plugins | load_given(wanted, given)
            if wanted != current or classifier is not self._state.classifier:
                _check_with_a_learner(table, wanted, classifier)
                self._store.append("configured", **options.to_json(wanted))
            self._state.use_code(classifier, plugins)

    def warm_up(self) -> None:
        """Load the table and fit the model now, rather than at the first `ask`."""
        check_can_ask(self._state, "direct")
        learner = self._state.learner()
        with self._store.reading():
            if learner.is_fitted:
                _ = learner.belief.fitted

    def in_background(self, method: str, /, *arguments: Any, **keywords: Any) -> Any:
        """Call one of this project's slow methods, such as `insights`, so that no annotator waits.

        It runs in a second process, unless the project is so small that starting one takes longer,
        or its file has been moved or deleted, so that only this process can still read it.
        """
        with self._store.reading() as history:
            setup, queries = self._state.setup, len(history.records)
        is_small = setup.is_linear and queries < _FEW_QUERIES and len(setup.table) < _FEW_ROWS
        if is_small or not self._store.is_in_place:
            return getattr(self, method)(*arguments, **keywords)
        return self._state.worker.call(method, *arguments, **keywords)

    def _shortlist(self) -> list[int]:
        """The worker runs this for a `Shortlist`."""
        snapshot = self._state.snapshot()
        history, rows = snapshot.history, len(snapshot.setup.table)
        rng = np.random.default_rng([history.settings.seed, history.position])
        return draw_up(snapshot.learner(), history.open_to(None, rows), rng)

    @property
    def address(self) -> str | None:
        """Where the project was last served."""
        return self._store.get_property("address")

    def set_address(self, address: str) -> None:
        self._store.set_property("address", address)

    def shared_queue(self, team: str) -> SharedQueue:
        """For a bridge to another labelling tool."""
        check_can_ask(self._state, "queue")
        return SharedQueue(self._state, self.known_as(team))

    @property
    def model(self) -> Any:
        """The model of all answers so far: a fitted scikit-learn pipeline on the raw frame."""
        return self._state.snapshot().fitted().model

    def predict(self, data: Any) -> NDArray[Any]:
        return self._state.snapshot().fitted().predict(data)

    def predict_proba(self, data: Any) -> NDArray[Any]:
        return self._state.snapshot().fitted().predict_proba(data)


def _check_with_a_learner(table: Table, settings: Settings, classifier: object) -> None:
    """Let the learner refuse what it cannot work with, before anything is stored."""
    _ = Setup(table.take(range(min(len(table), _ROWS_CHECKED))), settings, classifier).learner
