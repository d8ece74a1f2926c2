"""The methods by which data comes into a project and leaves it."""

import os
from typing import Any, TypeAlias

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.projects.exchange.exporting import labels_frame
from cuedrop.projects.exchange.importing import read_opinions, save_opinions
from cuedrop.projects.state import ProjectPart
from cuedrop.scoring import cells_frame, check_destinations, predictions_frame, save_model
from cuedrop.tables import Table, as_table, read_table, write_table

PathLike: TypeAlias = str | os.PathLike[str]


class Exchange(ProjectPart):
    def import_answers(self, data: Any, *, label: str, annotator: str | None = None) -> int:
        """Add earlier opinions from the column `label`, and count those that are new or changed.

        `annotator` names the column that says whose each is. Rows are matched by the id column,
        else by a column `row`, else by their order.
        """
        setup = self._state.setup
        opinions = read_opinions(table_of(data), label, annotator, setup.table, setup.settings)
        return save_opinions(self._store, opinions)

    def labels(self, *, every_query: bool = False) -> pl.DataFrame:
        """One row an answer; with `every_query`, also those skipped, pending or abandoned."""
        records = [r for r in self._store.records() if every_query or r.status == "answered"]
        return labels_frame(records, self._state.setup)

    def predictions(self) -> pl.DataFrame:
        """Every row of the table, in order, with its prediction and probabilities."""
        learner = self._state.snapshot().fitted()
        return predictions_frame(cells_frame(learner.table), learner.table, learner.model)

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
            save_model(self._state.snapshot().fitted().model, model)


def table_of(data: Any) -> Table:
    return read_table(data) if isinstance(data, str | os.PathLike) else as_table(data)
