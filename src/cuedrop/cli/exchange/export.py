"""`cuedrop export`: a project's answers, predictions and model."""

from pathlib import Path
from typing import Annotated

import typer

from cuedrop.cli.flags import ProjectFile, option


def command(
    project: ProjectFile,
    labels: Annotated[Path | None, option("FILE", "One row an answer.")] = None,
    predictions: Annotated[Path | None, option("FILE", "Every row, with its prediction.")] = None,
    model: Annotated[Path | None, option("FILE", "The model, as .json, .skops or .sql.")] = None,
    training: Annotated[Path | None, option("FILE", "The training set, with its weights.")] = None,
    consensus: Annotated[
        Path | None, option("FILE", "Every row, with what its answers add up to.")
    ] = None,
    curve: Annotated[
        Path | None, option("FILE", "The held-out scores as the answers came in.")
    ] = None,
    scorecard: Annotated[Path | None, option("FILE", "Each attribute's points.")] = None,
    card: Annotated[Path | None, option("FILE", "The model card, as .html.")] = None,
    dialect: Annotated[
        str | None, option("NAME", "The SQL of a model.sql, such as postgres or snowflake.")
    ] = None,
    every_query: Annotated[
        bool, typer.Option("--every-query", help="Add skipped and open queries to the labels.")
    ] = False,
) -> None:
    """Write a project's answers, predictions, model or model card, all as of one moment.

    A table's name ends in .csv, .tsv, .xlsx, .parquet or .jsonl.
    """
    paths = {
        "labels": labels,
        "predictions": predictions,
        "model": model,
        "training": training,
        "consensus": consensus,
        "curve": curve,
        "scorecard": scorecard,
        "card": card,
    }
    from cuedrop.projects import Project

    with Project.open(project) as opened:
        opened.export(**paths, every_query=every_query, dialect=dialect)
    for path in filter(None, paths.values()):
        print(f"Wrote {path}")
