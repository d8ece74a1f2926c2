"""`cuedrop predict`: score new rows."""

from pathlib import Path
from typing import Annotated

import typer

from cuedrop.cli.flags import option
from cuedrop.cli.parsing import parse_costs
from cuedrop.cli.reading import Reading
from cuedrop.cli.terminal import printable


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
    reasons: Annotated[int, option("N", "Add each row's N main reasons, in words.")] = 0,
    top: Annotated[int | None, option("K", "Write only the K best rows, ranked.")] = None,
    of: Annotated[
        str | None,
        option(
            "CLASS",
            "The class that --top ranks by. Default: one with a name such as approve or hire, "
            "or else the last.",
        ),
    ] = None,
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
    from cuedrop.scoring import load_model, predict_file, ranked_class, with_costs

    if is_project(project):
        with Project.open(project) as opened:
            model = opened.model
    else:
        model = load_model(project)
    if cost:
        model = with_costs(model, parse_costs(cost))
    rows = predict_file(
        model,
        data,
        out,
        reasons=reasons,
        top=top,
        top_class=of,
        scheduler=scheduler,
        options=reading.options(),
    )
    if top is None:
        print(f"Wrote {out}, rows: {rows:,}")
    else:
        label = printable(str(ranked_class(model, of)))
        print(f"Wrote {out}, rows: the top {min(top, rows):,} of {rows:,}")
        print(f"Ranked by the probability of “{label}”." + " --of names another class." * (not of))
    if model["classify"].calibrated_ is False:
        print(
            "The probabilities are uncalibrated: they rest on opinions alone. They rank the rows, "
            "but are no measure of risk until the model has been taught enough true outcomes."
        )
