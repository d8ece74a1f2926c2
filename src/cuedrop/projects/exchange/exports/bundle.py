"""Writing several of a project's files, all as of one moment."""

from collections.abc import Callable, Mapping
from functools import cache

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.projects.analysis.insights import Analyst, curve_table
from cuedrop.projects.exchange.exports.consensus import consensus_frame
from cuedrop.projects.exchange.exports.labels import labels_frame
from cuedrop.projects.exchange.exports.model_tables import predictions_table, training_table
from cuedrop.projects.exchange.files import PathLike, write_frame
from cuedrop.projects.setup import Snapshot
from cuedrop.scoring import check_destinations, save_model
from cuedrop.tables.writing.formats import check_suffixes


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
    # First work all of them out, so that one refusal leaves no mixture of old and new files.
    frames = [(paths[part], make()) for part, make in tables.items() if part in paths]
    if "model" in paths:
        save_model(learner().model, paths["model"])
    for path, frame in frames:
        write_frame(frame, path, snapshot.setup.table, snapshot.setup.settings)
