"""An open project: its file, and what is kept in memory so that it is not worked out twice."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.projects import settings as options
from cuedrop.projects.analysis.insights import Analyst
from cuedrop.projects.errors import StorageError
from cuedrop.projects.labelling.chooser import Chooser
from cuedrop.projects.labelling.invitations import Invitations
from cuedrop.projects.labelling.shortlist import draw_up
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.setup import Setup, Snapshot, check_with_a_learner
from cuedrop.projects.split import settle
from cuedrop.projects.storage.checking import understanding
from cuedrop.projects.storage.store import Store
from cuedrop.projects.strategies import load_given
from cuedrop.projects.trial.course import (
    evidence_in,
    progress_of_trial,
    unassign_barred,
    withdrawn_since,
)
from cuedrop.projects.trial.needs import check_budget
from cuedrop.projects.worker import Worker, result_of
from cuedrop.tables import Table
from cuedrop.tables.voiding import extended_with_voids
from cuedrop.trials import TrialResult, conclude

T = TypeVar("T")

_FEW_QUERIES, _FEW_ROWS = 200, 10_000


class Workspace:
    """The table is loaded and the model fitted when first needed: an invitation needs neither.

    `classifier` and `plugins` are the user's own code, which no file keeps.
    """

    def __init__(self, path: Path, classifier: object, plugins: frozenset[str]) -> None:
        self.store = Store(path)
        self.classifier, self.plugins = classifier, plugins
        self.analyst = Analyst()
        self._has_ended_a_trial = False
        self._worker = self._new_worker()
        self._history: ProjectHistory | None = None
        self._batches = 0
        self._setup: Setup | None = None
        self._chooser: Chooser | None = None

    def close(self) -> None:
        if self._has_ended_a_trial:
            self._has_ended_a_trial = False
            # Not with the last answer, whose author would wait. A failure shows when it is read.
            with suppress(CuedropError):
                self.trial()
        self._worker.stop()
        self.store.close()

    @property
    def setup(self) -> Setup:
        with self.store.reading() as history:
            code, withdrawn = (self.classifier, self.plugins), history.batches.withdrawn_rows
            # After a failed write the history is read afresh, and may have lost a batch.
            is_stale = self._history is not history
            if self._setup is None or is_stale or self._setup.withdrawn is not withdrawn:
                self._setup = Setup(self.store.table_batch(0), history.settings, *code, withdrawn)
                self._history, self._batches = history, 0
            while self._batches < len(history.added_batches):
                table = self._with_batch(self._setup.table, self._batches + 1, withdrawn)
                self._setup, self._batches = replace(self._setup, table=table), self._batches + 1
            if self._setup.settings is not history.settings or self._setup.plugins != self.plugins:
                self._setup = Setup(self._setup.table, history.settings, *code, withdrawn)
            return self._setup

    def table_as_given(self) -> Table:
        """With the values of the withdrawn rows too."""
        with self.store.reading() as history:
            return self._table_of(history, frozenset())

    def snapshot(self) -> Snapshot:
        with self.store.reading() as history:
            return Snapshot(self.setup, history.copy())

    @contextmanager
    def writing(self, dry_run: bool = False) -> Iterator[tuple[ProjectJournal, Setup]]:
        """One transaction. The table is loaded before it, so that no other process waits."""
        _ = self.setup
        with self.store.writing() as journal:
            history, trial = journal.history, journal.history.trial
            was_in_trial, barred = trial.is_running, history.barred
            yield journal.rehearsing(history) if dry_run else journal, self.setup
            if trial.is_running and history.barred != barred:
                unassign_barred(journal)
            if was_in_trial and not trial.is_running:
                settle(journal, self.setup)  # Outcomes for the trial's own rows have waited.
                self._has_ended_a_trial = True

    def chooser(self) -> Chooser:
        """It follows the file, so use it only inside `writing`."""
        with self.store.reading() as history:
            if self._chooser is None or self._chooser.setup is not self.setup:
                self._chooser = Chooser(self.setup, history, self._start_a_shortlist)
            return self._chooser

    def warm_up(self) -> None:
        """Load the table and fit the model now, rather than at the first `ask`."""
        with self.store.reading():
            self.chooser().warm_up()

    def configure(self, changes: Mapping[str, Any], given: Iterable[str]) -> None:
        """`given` are the settings whose values the user typed, and not the file."""
        own = options.own_classifier(changes["model"]) if "model" in changes else self.classifier
        with self.writing() as (journal, setup):
            wanted = options.resolved({**vars(setup.settings), **changes}, setup.table)
            options.check_changes(setup.settings, wanted, in_trial=journal.history.trial.is_running)
            plugins = self.plugins | load_given(wanted, given)
            if wanted != setup.settings or own is not self.classifier:
                check_with_a_learner(setup.table, wanted, own)
                journal.configure(wanted)
            if journal.history.trial.is_running and not options.same_budget(setup.settings, wanted):
                check_budget(journal.history)
            if own is not self.classifier or plugins != self.plugins:
                self.classifier, self.plugins = own, plugins
                self._worker.stop()
                self._worker = self._new_worker()

    def trial(self) -> TrialResult:
        """A finished trial's result is worked out once, and is then read from the file."""
        with self.store.reading() as history:
            if (end := history.trial.ended_at) is None:
                invited = Invitations(self.store).people()
                gone = [name for name, has_link in invited.items() if not has_link]
                return progress_of_trial(history, len(self.setup.table), gone)
            stored, remarks = history.trial.result, withdrawn_since(history, end)
        stored = stored or self._conclude(end)
        with understanding(self.store.path, "its trial's result"):
            result = TrialResult.from_stored(stored)
        return replace(result, findings=(*result.findings, *remarks))

    def in_background(self, job: Callable[["Workspace"], T]) -> T:
        """Do slow work in a second process, so that no annotator waits.

        It is done here if the project is so small that starting one takes longer, or if its file
        has been moved or deleted, so that only this process can still read it.
        """
        with self.store.reading() as history:
            setup, queries = self.setup, history.query_count
        is_small = setup.is_linear and queries < _FEW_QUERIES and len(setup.table) < _FEW_ROWS
        if is_small or not self.store.is_in_place:
            return job(self)
        return result_of(self._worker.submit(job))

    def _new_worker(self) -> Worker["Workspace"]:
        return Worker(partial(Workspace, self.store.path, self.classifier, self.plugins))

    def _start_a_shortlist(self) -> Future[list[int]]:
        return self._worker.submit(lambda workspace: draw_up(workspace.snapshot()))

    def _conclude(self, end: int) -> Mapping[str, Any]:
        """Work the result out as the project stood then, holding no lock, and store it."""
        history = self.store.history_at(end)
        withdrawn = history.batches.withdrawn_rows
        setup = Setup(self._table_of(history, withdrawn), history.settings, withdrawn=withdrawn)
        result = conclude(evidence_in(Snapshot(setup, history))).to_stored()
        try:
            with self.store.writing() as journal:
                if journal.history.trial.result is not None:  # Another process was quicker.
                    return journal.history.trial.result
                journal.conclude_trial(result)
        except StorageError as error:
            warnings.warn(
                f"The trial's result is not stored, so a later release may differ. {error}",
                stacklevel=4,
            )
        return result

    def _table_of(self, history: ProjectHistory, withdrawn: frozenset[int]) -> Table:
        table = self.store.table_batch(0)
        for batch in range(len(history.added_batches)):
            table = self._with_batch(table, batch + 1, withdrawn)
        return table

    def _with_batch(self, table: Table, batch: int, withdrawn: frozenset[int]) -> Table:
        rows = self.store.table_batch(batch)
        is_void = np.isin(len(table) + np.arange(len(rows)), list(withdrawn))
        return extended_with_voids(table, rows, is_void) if is_void.any() else table.extended(rows)
