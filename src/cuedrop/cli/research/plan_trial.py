"""`cuedrop plan-trial`: how many answers and outcomes a trial would need."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from cuedrop.cli.flags import AsJson, option
from cuedrop.cli.parsing import split
from cuedrop.cli.reading import Reading
from cuedrop.cli.research.simulating import Seed, Workers
from cuedrop.cli.terminal import plain_console

if TYPE_CHECKING:
    from cuedrop.trials.planner import Forecast


def command(
    data: Annotated[str, typer.Argument(help="Labelled rows: a file, or sample:NAME.")],
    target: Annotated[str | None, option("COLUMN", "The true labels. Default: the last.")] = None,
    positive: Annotated[
        list[str] | None, option("CLASSES", "These are yes; the rest are no.")
    ] = None,
    exclude: Annotated[str, option("COLUMNS", "Leave these out.")] = "",
    trial: Annotated[str, option("ARMS", "The arms, the control first.")] = "none,adaptive",
    effect: Annotated[
        float | None,
        option("SIZE", "The difference to find: 0.05 is five points. Default: the simulated one."),
    ] = None,
    trial_answers: Annotated[int, option("N", "The largest trial to try.")] = 800,
    trial_score: Annotated[str, option("NAME", "The main score.")] = "roc_auc",
    trial_design: Annotated[str, option("NAME", "Randomise blocks, or people.")] = "blocks",
    annotator: Annotated[str, option("NAMES", "The simulated annotators.")] = "sloppy",
    people: Annotated[
        int | None, option("N", "Default: 3, or 3 an arm if people are randomised.")
    ] = None,
    interview: Annotated[
        str | None, option("KIND", "For an arm with +interview: frank, vague or backward.")
    ] = None,
    repeats: Annotated[int, option("N", "How many trials to simulate.")] = 30,
    seed: Seed = 0,
    workers: Workers = None,
    as_json: AsJson = False,
    *,
    reading: Reading,
) -> None:
    """Simulate a trial on labelled rows, and say how many answers and outcomes it needs."""
    from cuedrop.simulation import load_problem
    from cuedrop.trials.planner import plan_trial

    forecast = plan_trial(
        load_problem(
            data, target=target, positive=positive, exclude=split(exclude), read=reading.read
        ),
        arms=split(trial),
        effect=effect,
        answers=trial_answers,
        annotators=split(annotator),
        people=people,
        interview=interview,
        score=trial_score,
        design=trial_design,
        repeats=repeats,
        seed=seed,
        workers=workers,
    )
    if as_json:
        print(json.dumps(forecast.to_dict(), indent=2))
    else:
        _print(forecast, annotator + f", with a {interview} interview" * bool(interview))


def _print(forecast: "Forecast", annotator: str) -> None:
    from rich.table import Column, Table

    from cuedrop.trials.wording import Scale

    scale = Scale(forecast.score)
    headings = ["answers", "simulated difference", *map("{:,}".format, forecast.sizes[0].power)]
    grid = Table(*(Column(heading, justify="right") for heading in headings), box=None)
    for size in forecast.sizes:
        difference = f"{scale.signed(size.difference.value)} ({scale.interval(size.difference)})"
        grid.add_row(f"{size.answers:,}", difference, *map("{:.0%}".format, size.power.values()))
    console = plain_console()
    console.print(f"{forecast}\n\nThe chance of finding it, by the number of held-out outcomes:\n")
    console.print(grid)
    console.print(f"\nThe annotators are simulated ({annotator}). Real people may need more.")
