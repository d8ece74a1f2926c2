"""The methods by which data comes into a project and leaves it."""

from typing import Any

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.projects.exchange import lookups, new_rows, outcomes
from cuedrop.projects.exchange.importing import save_opinions
from cuedrop.projects.exchange.labels_file import labels_frame
from cuedrop.projects.exchange.opinions import read_opinions
from cuedrop.projects.exchange.sources import PathLike, text_of
from cuedrop.projects.state import ProjectPart
from cuedrop.scoring import cells_frame, check_destinations, predictions_frame, save_model
from cuedrop.tables import Spellings, warn, write_table


class Exchange(ProjectPart):
    """`data` is always a frame, a Table or a table's file. It is taken whole, or not at all."""

    def add_rows(self, data: Any) -> new_rows.AddedRows:
        """Add the rows that the project does not have yet, and warn if they differ from its own.

        The truth column may be missing. Any values in it are taken as outcomes.
        """
        table = text_of(data, new_rows.required_columns(self._state.setup))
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
