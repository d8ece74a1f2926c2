"""`cuedrop review`: list the rows that need a second look, and rule on them."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cuedrop.cli.flags import ProjectFile, option
from cuedrop.cli.terminal import printable
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.projects import Review, ReviewRow


def command(
    project: ProjectFile,
    queue: Annotated[
        Literal["disputed", "doubted", "ruled", "settled"],
        typer.Option(help="Which rows to list. Settled ones are disputed, but have an outcome."),
    ] = "disputed",
    limit: Annotated[int | None, typer.Option(min=1, help="List at most this many.")] = None,
    offset: Annotated[int, typer.Option(min=0, help="Leave out this many at the start.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False,
    row: Annotated[int | None, typer.Option(help="The row to rule on, as listed.")] = None,
    rule: Annotated[str | None, option("CLASS", "Your ruling.")] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take a ruling back.")] = False,
) -> None:
    """List the disputed or doubted rows, or rule on one.

    The model learns a ruling in place of the row's answers, which are kept. A row whose true
    outcome is known needs no ruling.
    """
    if (rule is not None) + withdraw != (row is not None):
        raise CuedropError("To rule, give --row N with either --rule CLASS or --withdraw.")
    from cuedrop.projects import Project

    with Project.open(project) as opened:
        if row is not None:
            ruled = opened.rule(row, rule)
            outcome = "has no ruling now" if ruled.ruling is None else f"is ruled {ruled.ruling!r}"
            print(json.dumps(asdict(ruled), indent=2) if as_json else f"{_title(ruled)} {outcome}.")
        elif as_json:
            print(json.dumps(asdict(opened.review(queue, limit=limit, offset=offset)), indent=2))
        else:
            _print_queue(opened.review(queue, limit=limit, offset=offset), queue)


def _print_queue(review: "Review", queue: str) -> None:
    for item in review.rows:
        print(_title(item))
        for line in _lines(item):
            print(f"  {printable(line, len(line))}")
        print()
    if review.why_no_reasons:
        print(review.why_no_reasons)
    print(f"Listed {len(review.rows):,} of {review.total:,} {queue} rows.")
    if (listed := review.offset + len(review.rows)) < review.total:
        print(f"To pass over these, add --offset {listed}.")
        if queue in ("disputed", "doubted"):
            print("A ruling takes its row off this list, so after one, list again as before.")
    if any(item.outcome is None for item in review.rows):
        print("To rule on one: cuedrop review PROJECT --row N --rule CLASS")


def _title(item: "ReviewRow") -> str:
    return f"Row {item.row}" + ("" if item.key is None else f" ({printable(item.key, 200)})")


def _lines(item: "ReviewRow") -> list[str]:
    lines = ["; ".join(f"{name}: {value}" for name, value in item.values.items())]
    for opinion in item.opinions:
        unseen = f", without seeing {', '.join(opinion.hidden)}" * bool(opinion.hidden)
        lines.append(f"{opinion.annotator} said {opinion.label!r}{unseen}.")
    if doubt := item.doubt:
        lines.append(
            f"The model would say {doubt.instead!r}, and gives {doubt.label!r} a probability of "
            f"{doubt.probability:.1%}{'' if doubt.calibrated else ' (uncalibrated)'}."
        )
    if item.reasons:
        lines.append(f"The model's reasons for {item.prediction!r}: {'; '.join(item.reasons)}.")
    if item.ruling is not None:
        lines.append(f"You ruled {item.ruling!r}.")
    if item.outcome is not None:
        instead = ", which counts instead of your ruling" * (item.ruling is not None)
        lines.append(f"The true outcome is {item.outcome!r}{instead}.")
    return lines
