"""A labelling project in one file: the owner's side."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeAlias

import polars as pl
from numpy.typing import NDArray

from cuedrop.audit import Audit
from cuedrop.errors import CuedropError
from cuedrop.learning import Learner
from cuedrop.projects import settings as options
from cuedrop.projects.agreement import measure_agreement
from cuedrop.projects.desk import Desk
from cuedrop.projects.file_format import refuse_to_overwrite
from cuedrop.projects.frames import labels_frame
from cuedrop.projects.history import answers_in_order
from cuedrop.projects.importing import read_opinions, save_opinions
from cuedrop.projects.insights import Analyst, Insights
from cuedrop.projects.outcomes import split_outcomes
from cuedrop.projects.pool import Pool
from cuedrop.projects.settings import Settings
from cuedrop.projects.shared_queue import SharedQueue
from cuedrop.projects.store import Store
from cuedrop.projects.summary import (
    Answer,
    Summary,
    count_classes,
    describe_answer,
    describe_people,
)
from cuedrop.projects.tokens import OWNER, Tokens, checked_name
from cuedrop.scoring import cells_frame, check_destinations, predictions_frame, save_model
from cuedrop.tables import Table, as_table, names, read_table, write_table

PathLike: TypeAlias = str | os.PathLike[str]


class Project(Desk):
    """A table, its settings and a log of every query and answer, in one SQLite file.

    Threads may share a project, and processes its file. What a method changes is on disk when it
    returns. `ask`, `tell` and the other labelling methods are those of `Desk`.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser().absolute()
        super().__init__(self.path)
        self._tokens = Tokens(self.path)
        self._analyst = Analyst(self._engine)
        self.id = str(self._store.get_property("id"))

    @classmethod
    def create(cls, path: PathLike, data: Any, classes: Sequence[str], **settings: Any) -> Self:
        """Start a project on a frame, a Table or a table's file. The options are `Settings`'."""
        path = Path(path).expanduser()
        refuse_to_overwrite(path)
        options.check_option_names(settings)
        table = _as_table(data)
        chosen = options.resolved(Settings(classes, **settings), table)
        if chosen.id_column is not None:
            table = table.with_kinds({chosen.id_column: "id"})
        outcomes = split_outcomes(table, chosen)
        _check_with_a_learner(table, chosen)
        Store.create(path, table.to_bytes(), options.to_json(chosen), outcomes)
        return cls(path)

    @classmethod
    def open(cls, path: PathLike) -> Self:
        return cls(path)

    def close(self) -> None:
        self._tokens.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Project {str(self.path)!r}>"

    @property
    def settings(self) -> Settings:
        return self._engine.settings

    @property
    def table(self) -> Table:
        return self._engine.table

    def configure(self, **changes: Any) -> None:
        """Change settings from now on. Those that earlier answers rest on cannot change."""
        options.check_option_names(changes)
        table, current = self.table, self.settings
        wanted = options.resolved(replace(current, **changes), table)
        options.check_changes(current, wanted)
        if wanted != current:
            _check_with_a_learner(table, wanted)
            with self._store.writing():
                self._store.append("configured", **options.to_json(wanted))

    def warm_up(self) -> None:
        """Load the table and fit the model now, rather than at the first `ask`."""
        pool = self._engine.pool()
        with self._store.reading() as history:
            pool.warm_up(history.entries)

    # Links

    def owner_token(self) -> str:
        """A new token for the owner. Only hashes are kept, so an earlier one cannot be shown."""
        return self._tokens.issue(OWNER)

    def invite(self, name: str) -> str:
        """A new token for an annotator. Their earlier ones stay valid until revoked."""
        name = self._known_as(name)
        if name.casefold() == OWNER:
            raise CuedropError(f"The name {name!r} is the owner's. Choose another.")
        return self._tokens.issue(name)

    def revoke(self, name: str) -> None:
        """End all of a person's tokens. Their answers stay; the rows that they hold come back."""
        name = self._known_as(name)
        self._tokens.revoke(name)
        with self._store.writing() as history:
            for entry in history.held_by(name):
                self._store.append("released", entry.id)

    def authenticate(self, token: str) -> str | None:
        """Whose token this is, if it is valid."""
        return self._tokens.holder(token)

    @property
    def address(self) -> str | None:
        """Where the project was last served."""
        return self._store.get_property("address")

    def set_address(self, address: str) -> None:
        self._store.set_property("address", address)

    # Answers from elsewhere

    def import_answers(self, data: Any, *, label: str, annotator: str | None = None) -> int:
        """Add earlier opinions from the column `label`, and count those that are new or changed.

        `annotator` names the column that says whose each is. Rows are matched by the id column,
        else by a column `row`, else by their order.
        """
        opinions = read_opinions(_as_table(data), label, annotator, self.table, self.settings)
        return save_opinions(self._store, opinions)

    def shared_queue(self, team: str) -> SharedQueue:
        """For a bridge to another labelling tool."""
        return SharedQueue(self._engine, checked_name(team))

    # How it is going

    def summary(self) -> Summary:
        table, settings = self.table, self.settings
        with self._store.reading() as history:
            entries = list(history.entries)
        answers = answers_in_order(entries)
        return Summary(
            rows=len(table),
            answers=len(answers),
            labelled_rows=len({entry.row for entry in answers}),
            taught=len(history.taught),
            held_out=len(history.held_out),
            class_counts=count_classes(answers, settings),
            people=describe_people(entries, self._tokens.people(), table, settings),
            agreement=measure_agreement(answers, table, settings),
        )

    def insights(self) -> Insights:
        """The audit, the weights, the accuracy curve and advice on stopping. Slow, but cached."""
        return self._analyst.insights()

    def audit(self) -> Audit:
        """Which attributes each person relies on, judged from what they were shown."""
        return self._analyst.audit(answers_in_order(self._store.entries()))

    def answers(self, *, limit: int | None = None) -> list[Answer]:
        """Everyone's answers, the latest first."""
        table, settings = self.table, self.settings
        latest = answers_in_order(self._store.entries())[::-1][:limit]
        return [describe_answer(entry, table, settings) for entry in latest]

    def notes(self, *, limit: int | None = None) -> list[Answer]:
        """The queries that have a note, answered or not, the latest first."""
        noted = [entry for entry in reversed(self._store.entries()) if entry.note]
        return [describe_answer(entry, self.table, self.settings) for entry in noted[:limit]]

    # Results

    @property
    def model(self) -> Any:
        """The model of all answers so far: a fitted scikit-learn pipeline on the raw frame."""
        return self._fitted().model

    def predict(self, data: Any) -> NDArray[Any]:
        return self._fitted().predict(data)

    def predict_proba(self, data: Any) -> NDArray[Any]:
        return self._fitted().predict_proba(data)

    def labels(self, *, every_query: bool = False) -> pl.DataFrame:
        """One row an answer; with `every_query`, also those skipped, pending or abandoned."""
        entries = [e for e in self._store.entries() if every_query or e.status == "answered"]
        return labels_frame(entries, self.table, self.settings)

    def predictions(self) -> pl.DataFrame:
        """Every row of the table, in order, with its prediction and probabilities."""
        return predictions_frame(cells_frame(self.table), self.table, self.model)

    def export(
        self,
        *,
        labels: PathLike | None = None,
        predictions: PathLike | None = None,
        model: PathLike | None = None,
        every_query: bool = False,
    ) -> None:
        """Write the files named: tables as CSV, xlsx or Parquet by suffix, the model as JSON."""
        if labels is None and predictions is None and model is None:
            raise CuedropError("Nothing to export. Name a file for labels, predictions or model.")
        check_destinations(labels, predictions, model)
        if labels is not None:
            write_table(self.labels(every_query=every_query), labels)
        if predictions is not None:
            write_table(self.predictions(), predictions)
        if model is not None:
            save_model(self.model, model)

    def _known_as(self, name: str) -> str:
        name = checked_name(name)
        return names.find(name, list(self._tokens.people())) or name

    def _fitted(self) -> Learner:
        learner = self._engine.pool().learner_after(self._store.entries())
        if not learner.is_fitted:
            raise CuedropError(
                "There is no model yet: it needs answers of two classes. Label more rows first."
            )
        return learner


def _as_table(data: Any) -> Table:
    return read_table(data) if isinstance(data, str | os.PathLike) else as_table(data)


def _check_with_a_learner(table: Table, settings: Settings) -> None:
    """Let the learner refuse what it cannot work with, before anything is stored."""
    Pool(table.take(range(min(len(table), 100))), settings, {}, {})
