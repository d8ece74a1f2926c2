"""Adverse impact: how often each protected group is selected, beside the group that is most."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple, TypeAlias

import polars as pl

from cuedrop.cues import Codes, Flags, Floats
from cuedrop.evaluation.intervals import Estimate, estimate_share_by_case
from cuedrop.evaluation.protected import BLANK, groups_of
from cuedrop.sentences import listed
from cuedrop.tables import Column

FOUR_FIFTHS = 0.8
NOTE = "A ratio is a sign that deserves a look, and no legal finding."
FEWEST_ROWS = 20  # A smaller group gets a rate, but neither sets the mark nor is held to it.
_MOST_CARRIERS, _LEAST_PART, _ROWS_WEIGHED = 3, 0.15, 5000

PointsOf: TypeAlias = Callable[[Codes], Mapping[str, Floats]]
"""For some rows, each attribute's points toward being selected."""


class Decisions(NamedTuple):
    """Who is `selected` among some of a table's `rows`."""

    rows: Codes
    selected: Flags


@dataclass(frozen=True)
class GroupRate:
    group: str
    rows: int
    selected: int
    rate: Estimate
    ratio: Estimate | None
    """To the highest rate. None if nobody is selected."""
    meets_mark: bool | None
    """Whether the ratio is four fifths or more. None for a small group, and for the blanks."""


@dataclass(frozen=True)
class ColumnImpact:
    model: tuple[GroupRate, ...]
    """In an audit of past decisions, those of everyone together."""
    people: Mapping[str, tuple[GroupRate, ...]] = field(hash=False)
    carriers: tuple[tuple[str, float], ...]
    """Attributes, and how many more points each gives the highest group than the lowest."""
    finding: str


@dataclass(frozen=True)
class Impact:
    favourable: str
    """The class that counts as being selected."""
    warning: str | None
    """Set where the mark is missed, or a person misses it beyond doubt."""
    columns: Mapping[str, ColumnImpact] = field(hash=False)
    note: str = NOTE

    def to_polars(self, annotator: str | None = None) -> pl.DataFrame:
        """A line for each group: the model's rates, or one person's."""
        schema = {"column": str, "group": str, "rows": int, "selected": int}
        for name in ("rate", "ratio"):
            schema |= {name: float, f"{name}_low": float, f"{name}_high": float}
        lines = [
            (
                name,
                one.group,
                one.rows,
                one.selected,
                *_parts(one.rate),
                *(_parts(one.ratio) if one.ratio else [None] * 3),
                one.meets_mark,
            )
            for name, column in self.columns.items()
            for one in (column.model if annotator is None else column.people.get(annotator, ()))
        ]
        return pl.DataFrame(lines, schema | {"meets_mark": bool}, orient="row")


def measure_impact(
    columns: Sequence[Column],
    favourable: str,
    subject: str,
    decisions: Decisions,
    people: Mapping[str, Decisions],
    points_of: PointsOf | None,
    cases: Codes | None = None,
) -> Impact:
    """`subject` names who made the `decisions`, with its verb, as in "the model gives"."""
    found, warnings = {}, []
    for column in columns:
        groups = groups_of(column)
        rates = rates_of(groups, decisions, cases)
        by_person = {name: rates_of(groups, own, cases) for name, own in people.items()}
        carriers: tuple[tuple[str, float], ...] = ()
        finding = f"By {column.name}, too few rows are in each group, or selected, to compare them."
        if ends := _lowest_and_highest(rates):
            fewer, more = (decisions.rows[groups[one.group][decisions.rows]] for one in ends)
            carriers = _carriers(fewer, more, points_of) if points_of else ()
            finding = _finding(subject, favourable, column.name, *ends, carriers)
            warnings += [finding] * (not ends[0].meets_mark)
        if missing := [name for name, own in by_person.items() if any(map(_surely_misses, own))]:
            warnings.append(
                f"By {column.name}, the answers of {listed(missing)} miss the four-fifths mark."
            )
        found[column.name] = ColumnImpact(rates, by_person, carriers, finding)
    return Impact(favourable, " ".join(warnings) or None, found)


def rates_of(
    groups: Mapping[str, Flags], decisions: Decisions, cases: Codes | None = None
) -> tuple[GroupRate, ...]:
    """Of each group that the decisions are about."""
    hits, rates = {}, {}
    for name, is_in in groups.items():
        hits[name] = decisions.selected[own := is_in[decisions.rows]]
        if rate := estimate_share_by_case(
            hits[name], None if cases is None else cases[decisions.rows[own]]
        ):
            rates[name] = rate
    judged = [name for name in rates if len(hits[name]) >= FEWEST_ROWS and name != BLANK]
    best = max(judged or rates, key=lambda name: rates[name].value, default="")

    def described(name: str) -> GroupRate:
        ratio = None
        if rates[best].value:
            ratio = Estimate(1, 1, 1) if name == best else _ratio(rates[name], rates[best])
        is_judged = name in judged and len(judged) > 1
        meets = ratio.value >= FOUR_FIFTHS - 1e-12 if ratio and is_judged else None
        return GroupRate(name, len(hits[name]), int(hits[name].sum()), rates[name], ratio, meets)

    return tuple(map(described, rates))


def _ratio(share: Estimate, of: Estimate) -> Estimate:
    """The interval is recovered from those of the two shares, as by Donner and Zou."""
    (p, low, high), (q, of_low, of_high) = _parts(share), _parts(of)

    def end(own: float, other: float, sign: int) -> float:
        above, below = own * (2 * p - own), other * (2 * q - other)
        if not below:
            return above / (2 * p * q) if p else 0.0
        return (p * q + sign * sqrt(max((p * q) ** 2 - above * below, 0))) / below

    return Estimate(p / q, max(end(low, of_high, -1), 0), end(high, of_low, 1))


def _parts(found: Estimate) -> tuple[float, float, float]:
    return (found.value, found.low or 0.0, found.high or 0.0)


def _lowest_and_highest(rates: Sequence[GroupRate]) -> tuple[GroupRate, GroupRate] | None:
    judged = sorted(
        (one for one in rates if one.meets_mark is not None), key=lambda one: one.rate.value
    )
    return (judged[0], judged[-1]) if judged else None


def _surely_misses(rate: GroupRate) -> bool:
    return rate.meets_mark is False and bool(rate.ratio and (rate.ratio.high or 1) < FOUR_FIFTHS)


def _carriers(lowest: Codes, highest: Codes, points_of: PointsOf) -> tuple[tuple[str, float], ...]:
    fewer, more = (points_of(rows[:: 1 + len(rows) // _ROWS_WEIGHED]) for rows in (lowest, highest))
    leads = {name: float(more[name].mean() - fewer[name].mean()) for name in more}
    least = _LEAST_PART * sum(max(lead, 0) for lead in leads.values())
    ranked = sorted(leads.items(), key=lambda pair: -pair[1])[:_MOST_CARRIERS]
    return tuple((name, lead) for name, lead in ranked if lead > least)


def _finding(
    subject: str,
    favourable: str,
    column: str,
    lowest: GroupRate,
    highest: GroupRate,
    carriers: Sequence[tuple[str, float]],
) -> str:
    assert lowest.ratio is not None
    is_just_short = not lowest.meets_mark and round(lowest.ratio.value, 2) == FOUR_FIFTHS
    ratio = format(lowest.ratio, ".4f" if is_just_short else ".2f")
    said = (
        f"By {column}, {subject} “{favourable}” to {lowest.rate.value:.0%} of “{lowest.group}” and "
        f"{highest.rate.value:.0%} of “{highest.group}”. The ratio is {ratio}, which "
        f"{'meets' if lowest.meets_mark else 'misses'} the four-fifths mark."
    )
    if lowest.meets_mark:
        return said
    if carriers:
        said += f" The difference comes above all through {listed(name for name, _ in carriers)}."
    return said if _surely_misses(lowest) else f"{said} With so few rows, the miss could be luck."
