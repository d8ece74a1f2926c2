"""`cuedrop paper`: the paper's experiment on the bundled tables."""

from pathlib import Path
from typing import Annotated

import typer

from cuedrop.cli.flags import option
from cuedrop.cli.research.simulating import (
    CHECKPOINT,
    Queries,
    Repeats,
    Seed,
    Workers,
    print_results,
    resumable,
)
from cuedrop.cli.terminal import plain_console


def command(
    out: Annotated[Path, option("DIR", "For the report. A run there resumes.")] = Path(
        "cuedrop-paper"
    ),
    repeats: Repeats = 10,
    queries: Queries = 350,
    seed: Seed = 0,
    workers: Workers = None,
) -> None:
    """Run the drop-out paper's experiment on four bundled tables, and write a report."""
    from cuedrop.simulation.paper import replicate, save_replication

    with resumable():
        replication = replicate(
            repeats=repeats,
            queries=queries,
            seed=seed,
            workers=workers,
            checkpoint=out / CHECKPOINT,
        )
    print_results(replication.results)
    for claim in replication.claims:
        plain_console().print(f"The paper: {claim.claimed} Here, {claim.outcome}. {claim.found}\n")
    typer.echo(f"Report: {save_replication(replication, out)}")
