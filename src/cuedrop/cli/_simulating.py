"""What `simulate` and `paper` share: some flags, and the table that they print."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli._terminal import plain_console, printable

if TYPE_CHECKING:
    from cuedrop.simulation import Problem, Results

CHECKPOINT = "runs.sqlite"

Repeats = Annotated[int, typer.Option(metavar="N", help="Random splits of each table.")]
Queries = Annotated[int, typer.Option(metavar="N", help="Labels a run, up to 80% of the pool.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Fixes the whole simulation.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Processes. Default: one a core.")]


def describe_problem(problem: "Problem") -> None:
    classes = ", ".join(map(printable, problem.classes[:10]))
    left_out = f"; {problem.unlabelled:,} rows without it are left out" * bool(problem.unlabelled)
    typer.echo(
        f"{printable(problem.name)}: {len(problem.labels):,} rows, {len(problem.attributes)} "
        f"attributes, target {printable(problem.target)} ({classes}){left_out}"
    )


def print_results(results: "Results") -> None:
    from rich.table import Column, Table

    console = plain_console()
    if results.reused:
        console.print(f"Runs taken from an earlier start: {results.reused:,}")
    for annotator, scores in groupby(results.summary, lambda score: score.annotator):
        headings = ("area", "gain (95% interval)", "wrong labels")
        numbers = (Column(heading, justify="right", no_wrap=True) for heading in headings)
        grid = Table(Column("arm", overflow="fold"), *numbers, box=None, pad_edge=False)
        for table, group in groupby(scores, lambda score: score.table):
            grid.add_row(printable(table), style="bold")
            for score in group:
                gain = "baseline" if score.arm == results.baseline.name else f"{score.gain}"
                cells = f"{score.area:.1f}", gain, f"{score.wrong_labels:.0f}%"
                grid.add_row(f"  {printable(score.arm, 80)}", *cells)
        console.print(f"\nSimulated annotator: {annotator}\n", grid)
    console.print(f"\n{results.verdict}\n")
