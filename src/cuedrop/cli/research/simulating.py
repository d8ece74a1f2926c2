"""What `simulate` and `paper` share: some flags, and the table that they print."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import option
from cuedrop.cli.tables import print_table
from cuedrop.cli.terminal import plain_console, printable

if TYPE_CHECKING:
    from cuedrop.simulation import Estimate, Problem, Results

CHECKPOINT = "runs.sqlite"
_KEY = (
    "Scores are means along the learning curve, in points. A gain above 0 is better than the "
    "baseline, and ± is its 95% interval. Wrong is the share of answers that differ from the truth."
)
_REVEALS = " More is the share of rows on which the annotator asked to see more."

Repeats = Annotated[int, option("N", "Random splits of each table.")]
Queries = Annotated[int, option("N", "Labels a run, up to 80% of the pool.")]
Seed = Annotated[int, option("N", "Fixes the whole simulation.")]
Workers = Annotated[int | None, option("N", "Processes. Default: one a core.")]


def describe_problem(problem: "Problem") -> None:
    classes = ", ".join(map(printable, problem.classes[:10]))
    left_out = f"; {problem.unlabelled:,} rows without it are left out" * bool(problem.unlabelled)
    typer.echo(
        f"{printable(problem.name)}: {len(problem.labels):,} rows, {len(problem.attributes)} "
        f"attributes, target {printable(problem.target)} ({classes}){left_out}"
    )


def print_results(results: "Results") -> None:
    from rich.padding import Padding
    from rich.table import Column, Table

    from cuedrop.evaluation import METRICS

    ranking, *others = results.settings["judged_by"].values()
    console, metrics = plain_console(), [ranking, others[-1]]  # a terminal has room for two
    if results.reused:
        console.print(f"Runs taken from an earlier start: {results.reused:,}")
    headings = [*(word for name in metrics for word in (METRICS[name].title, "gain")), "wrong"]
    headings += ["more"] * results.has_reveals
    for annotator, scores in groupby(results.summary, lambda score: score.annotator):
        numbers = (Column(heading, justify="right", no_wrap=True) for heading in headings)
        grid = Table(Column("arm", overflow="fold"), *numbers, box=None, pad_edge=False)
        for table, group in groupby(scores, lambda score: score.table):
            grid.add_row(printable(table), style="bold")
            for arm, score in zip(results.arms, group, strict=True):
                cells = []
                for name in metrics:
                    gain = "baseline" if arm is results.baseline else _briefly(score.gains[name])
                    cells += [f"{score.areas[name]:.1f}", gain]
                cells.append(f"{score.wrong_labels:.0f}%" * arm.asks)
                cells += [f"{score.revealed:.0f}%" * arm.hides] * results.has_reveals
                grid.add_row(Padding.indent(printable(score.arm, 80), 2), *cells)
            for rival, own in score.constants.items():
                cells = [cell for name in metrics for cell in (f"{own[name]:.1f}", "")]
                grid.add_row(f"  the {rival} class", *cells, style="italic")
        console.print(f"\nSimulated annotator: {annotator}\n", grid)
        _print_top(results, annotator)
    console.print(f"\n{_KEY}{_REVEALS * results.has_reveals}\n\n{results.verdict}\n")


def _print_top(results: "Results", annotator: str) -> None:
    scores = (score for score in results.summary if score.annotator == annotator)
    for (table, label), group in groupby(scores, lambda score: (score.table, score.top_class)):
        if tops := {score.arm: score.top for score in group if score.top}:
            first = next(iter(tops.values()))
            rows = [[arm, f"{top.precision:.1f}"] for arm, top in tops.items()]
            print_table(
                [f"{table}, last model", f"% “{label}” in the top {first.k:,}"],
                [*rows, ["rows picked at random", f"{first.base_rate:.1f}"]],
            )


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        typer.echo("\nStopped. The same command goes on from the runs that finished.", err=True)
        raise typer.Exit(130) from None


def _briefly(gain: "Estimate") -> str:
    if gain.low is None or gain.high is None:
        return f"{gain.value:+.1f}"
    return f"{gain.value:+.1f} ±{max(gain.high - gain.value, gain.value - gain.low):.1f}"
