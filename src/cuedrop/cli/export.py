"""`cuedrop export`: a project's answers, predictions and model."""

from pathlib import Path
from typing import Annotated

import typer

from cuedrop.errors import CuedropError


def command(
    project: Annotated[Path, typer.Argument(help="The project's file.")],
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One row an answer: .csv, .xlsx, .parquet.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Every row, with its prediction.")
    ] = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="The model, as JSON.")] = None,
    every_query: Annotated[
        bool, typer.Option("--every-query", help="Add skipped and open queries to the labels.")
    ] = False,
) -> None:
    """Write a project's answers, predictions or model."""
    if not (labels or predictions or model):
        raise CuedropError("Nothing to export. Give --labels, --predictions or --model a file.")
    from cuedrop.projects import Project

    with Project.open(project) as opened:
        opened.export(labels=labels, predictions=predictions, model=model, every_query=every_query)
    for path in filter(None, (labels, predictions, model)):
        print(f"Wrote {path}")
