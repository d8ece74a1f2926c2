"""Writing several of a project's files, all as of one moment. All appear, or none does."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.projects.analysis.insights import Analyst, curve_table
from cuedrop.projects.exchange.exports.card import card_page
from cuedrop.projects.exchange.exports.consensus import consensus_frame
from cuedrop.projects.exchange.exports.labels import labels_frame
from cuedrop.projects.exchange.exports.model_tables import predictions_table, training_table
from cuedrop.projects.exchange.exports.scorecard import scorecard_table
from cuedrop.projects.exchange.files import PathLike, numbers_in
from cuedrop.projects.settings import OWN_MODEL
from cuedrop.projects.setup import Snapshot
from cuedrop.scoring import check_destinations
from cuedrop.scoring.model_files import model_bytes
from cuedrop.tables.writing.atomic import replacing_together
from cuedrop.tables.writing.formats import check_suffixes, fill_draft


def write_exports(
    snapshot: Snapshot,
    analyst: Analyst,
    named: Mapping[str, PathLike | None],
    every_query: bool,
    dialect: str | None,
) -> None:
    if not (paths := {part: path for part, path in named.items() if path is not None}):
        raise CuedropError(
            "Nothing to export. Name a file for labels, predictions, model, training, "
            "consensus, curve, scorecard or card."
        )
    _check_names(paths, dialect)
    needs_model = paths.keys() & {"predictions", "model", "training", "scorecard", "card"}
    learner = cache(snapshot.fitted if needs_model else snapshot.learner)
    tables: dict[str, Callable[[], pl.DataFrame]] = {
        "labels": lambda: labels_frame(snapshot, every_query),
        "predictions": lambda: predictions_table(snapshot, learner()),
        "training": lambda: training_table(snapshot, learner()),
        "consensus": lambda: consensus_frame(snapshot, learner()),
        "curve": lambda: curve_table(analyst.insights(snapshot)),
        "scorecard": lambda: scorecard_table(learner()),
    }

    @cache  # A skops file differs each time, and the card must name the one that is written.
    def model_file() -> bytes:
        return model_bytes(learner().model, paths["model"], dialect)

    def card() -> bytes:
        files = {Path(paths["model"]).name: model_file()} if "model" in paths else {}
        is_own = snapshot.setup.settings.model.startswith(OWN_MODEL)
        plain = None if is_own else model_bytes(learner().model, "model.json")
        if plain and plain not in files.values():
            files["the model as JSON"] = plain
        return card_page(snapshot, learner(), analyst.insights(snapshot), files).encode()

    documents: dict[str, Callable[[], bytes]] = {"model": model_file, "card": card}
    check_destinations(*paths.values())
    check_suffixes(*map(paths.get, tables))
    with replacing_together() as drafts:
        for part, path in paths.items():
            with drafts.of(path) as draft:
                if part in documents:
                    draft.write_bytes(documents[part]())
                else:
                    frame = tables[part]()
                    fill_draft(draft, [frame], numbers_in(frame, snapshot.setup))


def _check_names(paths: Mapping[str, PathLike], dialect: str | None) -> None:
    if dialect is not None and "model" not in paths:
        raise CuedropError(
            "A dialect is for the model as SQL. Name a model's file, ending in .sql."
        )
    if "card" in paths and Path(paths["card"]).suffix.lower() not in (".html", ".htm"):
        raise CuedropError(
            f"Cannot write {paths['card']}: end the card's name in .html. "
            "A browser prints it as PDF."
        )
