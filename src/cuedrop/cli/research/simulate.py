"""`cuedrop simulate`: compare ways of asking on labelled tables."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cuedrop.cli.flags import option
from cuedrop.cli.parsing import parse_base_rate, parse_costs, split
from cuedrop.cli.reading import Reading
from cuedrop.cli.research.simulating import (
    CHECKPOINT,
    Queries,
    Repeats,
    Seed,
    Workers,
    describe_problem,
    print_results,
    resumable,
)


def _names(flag: str, default: str) -> Any:
    return typer.Option(
        flag, metavar="NAMES", help=f"Repeat it, or use commas. Default: {default}."
    )


def command(
    data: Annotated[list[str], typer.Argument(help="Labelled tables: files, or sample:NAME.")],
    target: Annotated[str | None, option("COLUMN", "The true labels. Default: the last.")] = None,
    positive: Annotated[
        list[str] | None, option("CLASSES", "These are yes; the rest are no.")
    ] = None,
    exclude: Annotated[list[str] | None, option("COLUMNS", "Leave these out.")] = None,
    annotators: Annotated[
        list[str] | None, _names("--annotator", "take-the-best. A team: tuned+sloppy+expert")
    ] = None,
    samplers: Annotated[list[str] | None, _names("--sampler", "entropy")] = None,
    hiding: Annotated[list[str] | None, _names("--hiding", "adaptive")] = None,
    base_rate: Annotated[
        list[str] | None,
        option(
            "RATE",
            "CLASS=SHARE or CLASS=LOW-HIGH; true, the pool's own; rough or range, a fair "
            "guess at it; true+10 or true-10, wrong by 10 points. Repeat it to compare several.",
        ),
    ] = None,
    interview: Annotated[
        list[str] | None,
        option(
            "KINDS",
            "Also ask the annotators for their cues first, and compare with that interview "
            "alone: frank, vague or backward.",
        ),
    ] = None,
    disguise: Annotated[
        str | None, option("NAME", "Rewrite the tables for the learner: folded, gaps, list, text.")
    ] = None,
    outcomes: Annotated[
        int, option("N", "Teach N true outcomes first, and compare with those.")
    ] = 0,
    cost: Annotated[
        list[str] | None, option("CLASS=COST", "The cost of getting a row of this class wrong.")
    ] = None,
    model: Annotated[str | None, option("NAME", "annotator-aware, logistic or boosting.")] = None,
    metric: Annotated[
        str | None,
        option(
            "NAME",
            "accuracy, balanced-accuracy, auc, average-precision, brier or cost. "
            "Default: accuracy or, with --cost, cost.",
        ),
    ] = None,
    top: Annotated[
        int | None, option("K", "Also give the precision among the top K test rows.")
    ] = None,
    repeats: Repeats = 10,
    queries: Queries = 350,
    every: Annotated[int, option("N", "Score every Nth label.")] = 1,
    max_rows: Annotated[int | None, option("N", "Sample larger tables down to N rows.")] = None,
    seed: Seed = 0,
    workers: Workers = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Run on this Dask cluster.")] = None,
    out: Annotated[Path, option("DIR", "For the report. A run there resumes.")] = Path(
        "cuedrop-simulation"
    ),
    *,
    reading: Reading,
) -> None:
    """Compare samplers and hiding policies on labelled tables, with simulated annotators."""
    from cuedrop.simulation import load_problem, simulate

    def listed(flags: list[str] | None) -> list[str] | None:
        return flags and [name for flag in flags for name in split(flag)]

    options: dict[str, Any] = {"target": target, "positive": positive, "read": reading.read}
    problems = [load_problem(one, exclude=listed(exclude) or (), **options) for one in data]
    for problem in problems:
        describe_problem(problem)
    rates = [rate if "=" not in rate else parse_base_rate([rate]) for rate in base_rate or ()]
    with resumable():
        results = simulate(
            problems,
            annotators=listed(annotators) or "take-the-best",
            samplers=listed(samplers),
            hiding=listed(hiding),
            base_rates=[None, *rates],
            interview=listed(interview) or None,
            outcomes=outcomes,
            costs=parse_costs(cost) if cost else None,
            model=model,
            metric=metric,
            top=top,
            repeats=repeats,
            queries=queries,
            every=every,
            max_rows=max_rows,
            disguise=disguise,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            checkpoint=out / CHECKPOINT,
        )
    print_results(results)
    typer.echo(f"Report: {results.save(out)}")
