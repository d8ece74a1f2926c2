"""The methods by which data comes into a project and leaves it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.projects.analysis.insights import Analyst, curve_table
from cuedrop.projects.exchange import lookups, new_rows, outcomes
from cuedrop.projects.exchange.exports.consensus import consensus_frame
from cuedrop.projects.exchange.exports.labels import labels_frame
from cuedrop.projects.exchange.exports.model_tables import predictions_table, training_table
from cuedrop.projects.exchange.files import PathLike, text_of, write_frame
from cuedrop.projects.exchange.importing import save_opinions
from cuedrop.projects.exchange.opinions import read_opinions
from cuedrop.projects.state import ProjectPart
from cuedrop.scoring import check_destinations, save_model
from cuedrop.tables import Spellings, warn
from cuedrop.tables.writing.formats import check_suffixes


class Exchange(ProjectPart):
    """`data` is always a frame, a Table or a table's file. It is taken whole, or not at all."""

    _analyst: Analyst

    def add_rows(self, data: Any) -> new_rows.AddedRows:
        """Add the rows that the project does not have yet, and warn if they differ from its own.

        The truth column may be missing. Any values in it are taken as outcomes.
        """
        setup = self._state.setup
        table = text_of(data, new_rows.required_columns(setup.table, setup.settings))
        result = new_rows.add_rows(self._state, table)
        warn(*result.warnings)
        return result

    def add_outcomes(
        self, data: Any, *, label: str, mapping: Spellings | None = None
    ) -> outcomes.AddedOutcomes:
        """Add or correct true outcomes from the column `label`. A blank one changes nothing.

        `mapping` gives the class for each other word, such as `{"yes": "approve", "open": None}`.
        """
        return outcomes.add_outcomes(self._state, text_of(data), label, mapping or {})

    def suggest_lookups(self, count: int = 30) -> pl.DataFrame:
        """The rows whose outcomes are most worth looking up. These are always taught."""
        return lookups.suggest(self._state, count)

    def draw_lookups(self, count: int = 30) -> pl.DataFrame:
        """Random rows to look up, so that the model can be scored. These are always held out."""
        return lookups.draw(self._state, count)

    def import_answers(self, data: Any, *, label: str, annotator: str | None = None) -> int:
        """Add opinions from the column `label`, and count those that are new or changed.

        `annotator` names the column that says whose each is; an export needs none.
        """
        opinions = read_opinions(text_of(data), label, annotator, self._state.setup)
        return save_opinions(self._store, opinions)

    def labels(self, *, every_query: bool = False) -> pl.DataFrame:
        """One row an answer; with `every_query`, also those skipped, pending or abandoned."""
        return labels_frame(self._state.snapshot(), every_query)

    def predictions(self) -> pl.DataFrame:
        """Every row of the table, in order, with its prediction, probabilities and any outcome."""
        snapshot = self._state.snapshot()
        return predictions_table(snapshot, snapshot.fitted())

    def training_set(self) -> pl.DataFrame:
        """What the model is trained on, with weights. Hidden values are the model's guesses."""
        snapshot = self._state.snapshot()
        return training_table(snapshot, snapshot.fitted())

    def consensus(self) -> pl.DataFrame:
        """Every row of the table, in order, with what its answers add up to, and any ruling."""
        snapshot = self._state.snapshot()
        return consensus_frame(snapshot, snapshot.learner())

    def export(
        self,
        *,
        labels: PathLike | None = None,
        predictions: PathLike | None = None,
        model: PathLike | None = None,
        training: PathLike | None = None,
        consensus: PathLike | None = None,
        curve: PathLike | None = None,
        every_query: bool = False,
    ) -> None:
        """Write the files named, all as of one moment, each in the format that its suffix names."""
        paths = labels, predictions, model, training, consensus, curve
        if all(path is None for path in paths):
            raise CuedropError(
                "Nothing to export. Name a file for labels, predictions, model, training, "
                "consensus or curve."
            )
        check_destinations(*paths)
        check_suffixes(labels, predictions, training, consensus, curve)
        snapshot = self._state.snapshot()
        needs_model = any(path is not None for path in (predictions, model, training))
        learner = cache(snapshot.fitted if needs_model else snapshot.learner)
        tables: list[tuple[PathLike | None, Callable[[], pl.DataFrame]]] = [
            (labels, lambda: labels_frame(snapshot, every_query)),
            (predictions, lambda: predictions_table(snapshot, learner())),
            (training, lambda: training_table(snapshot, learner())),
            (consensus, lambda: consensus_frame(snapshot, learner())),
            (curve, lambda: curve_table(self._analyst.insights(snapshot))),
        ]
        # First work all of them out, so that one refusal leaves no mixture of old and new files.
        frames = [(path, make()) for path, make in tables if path is not None]
        if model is not None:
            save_model(learner().model, model)
        for path, frame in frames:
            write_frame(frame, path, snapshot.setup.table, snapshot.setup.settings)
