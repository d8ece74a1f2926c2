"""`cuedrop predict`: score new rows."""

from pathlib import Path
from typing import Annotated

import typer

from cuedrop.cli.flags import option
from cuedrop.cli.parsing import parse_costs
from cuedrop.cli.reading import Reading


def command(
    project: Annotated[Path, typer.Argument(help="The project's file, or an exported model.")],
    data: Annotated[str, typer.Argument(help="A table, a Parquet folder or a Delta table.")],
    out: Annotated[
        Path,
        option(
            "FILE",
            "A .csv, .xlsx or .parquet file. For a folder, a name without a suffix gives "
            "a folder with the same partitions.",
        ),
    ],
    scheduler: Annotated[
        str | None, option("ADDRESS", "Score a folder on this Dask cluster.")
    ] = None,
    cost: Annotated[
        list[str] | None,
        option(
            "CLASS=COST",
            "The cost of getting a row of this class wrong, in place of the model's own. "
            "May be repeated.",
        ),
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Score new rows, in batches: each row as it came, its prediction and its probabilities."""
    from cuedrop.projects import Project, is_project
    from cuedrop.scoring import load_model, predict_file, with_costs

    if is_project(project):
        with Project.open(project) as opened:
            model = opened.model
    else:
        model = load_model(project)
    if cost:
        model = with_costs(model, parse_costs(cost))
    rows = predict_file(model, data, out, scheduler=scheduler, options=reading.options())
    print(f"Wrote {out}, rows: {rows:,}")
    if model["classify"].calibrated_ is False:
        print(
            "The probabilities are uncalibrated: they rest on opinions alone. They rank the rows, "
            "but are no measure of risk until the project has known outcomes."
        )
