"""Writing several of a project's files, all as of one moment. All appear, or none does."""

from collections.abc import Callable, Mapping
from functools import cache

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.projects.analysis.insights import Analyst, curve_table
from cuedrop.projects.exchange.exports.consensus import consensus_frame
from cuedrop.projects.exchange.exports.labels import labels_frame
from cuedrop.projects.exchange.exports.model_tables import predictions_table, training_table
from cuedrop.projects.exchange.files import PathLike, numbers_in
from cuedrop.projects.setup import Snapshot
from cuedrop.scoring import check_destinations
from cuedrop.scoring.model_files import model_bytes
from cuedrop.tables.writing.atomic import replacing_together
from cuedrop.tables.writing.formats import check_suffixes, fill_draft


def write_exports(
    snapshot: Snapshot, analyst: Analyst, named: Mapping[str, PathLike | None], every_query: bool
) -> None:
    if not (paths := {part: path for part, path in named.items() if path is not None}):
        raise CuedropError(
            "Nothing to export. Name a file for labels, predictions, model, training, "
            "consensus or curve."
        )
    needs_model = paths.keys() & {"predictions", "model", "training"}
    learner = cache(snapshot.fitted if needs_model else snapshot.learner)
    tables: dict[str, Callable[[], pl.DataFrame]] = {
        "labels": lambda: labels_frame(snapshot, every_query),
        "predictions": lambda: predictions_table(snapshot, learner()),
        "training": lambda: training_table(snapshot, learner()),
        "consensus": lambda: consensus_frame(snapshot, learner()),
        "curve": lambda: curve_table(analyst.insights(snapshot)),
    }
    check_destinations(*paths.values())
    check_suffixes(*map(paths.get, tables))
    with replacing_together() as drafts:
        for part, path in paths.items():
            with drafts.of(path) as draft:
                if part == "model":
                    draft.write_bytes(model_bytes(learner().model, path))
                else:
                    frame = tables[part]()
                    fill_draft(draft, [frame], numbers_in(frame, snapshot.setup))
