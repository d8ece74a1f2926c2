"""Selection rates, in the terminal."""

from typing import TYPE_CHECKING

from cuedrop.cli.tables import print_table

if TYPE_CHECKING:
    from cuedrop.evaluation.impact import GroupRate, Impact

_MARKS = {True: "met", False: "MISSED", None: "-"}


def print_warning(impact: "Impact | None") -> None:
    if impact is not None and impact.warning:
        print(f"Warning: {impact.warning} {impact.note}\n")


def print_rates(impact: "Impact", whole: str) -> None:
    """`whole` names the first rates: the model's, or everyone's."""
    for name, column in impact.columns.items():
        deciders = [(whole, column.model), *column.people.items()]
        headings = [
            "by",
            name,
            "rows",
            f"given “{impact.favourable}”",
            "ratio (95% interval)",
            "4/5",
        ]
        print_table(headings, ([who, *_cells(one)] for who, rates in deciders for one in rates))
    print(f"\n{impact.note} To count another class as selected, pass --favourable CLASS.")


def _cells(one: "GroupRate") -> list[str]:
    ratio = "-" if one.ratio is None else f"{one.ratio:.2f}".replace("1.00 (1.00 to 1.00)", "1")
    return [one.group, f"{one.rows:,}", f"{one.rate.value:.0%}", ratio, _MARKS[one.meets_mark]]
