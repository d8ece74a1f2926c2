"""What a card may say of the table: nothing that rests on only a few people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import floor, log10

import numpy as np
import polars as pl

from cuedrop.evaluation.impact import GroupRate, Impact
from cuedrop.evaluation.protected import BLANK, groups_of
from cuedrop.learning.points.scorecard import GAP
from cuedrop.projects.analysis.scores.groups import Group
from cuedrop.projects.setup import Setup
from cuedrop.tables import Column
from cuedrop.tables.column import moment_of

FEWEST_CASES = 10


class Discretion:
    """Rare levels, words and groups are left out, and ranges get round limits and open ends."""

    def __init__(self, setup: Setup) -> None:
        self._table = setup.table
        sizes = np.sort(np.unique(setup.cases[setup.standing], return_counts=True)[1])
        # So many rows are of enough cases, even if they are of the largest.
        self._fewest_rows = max(int(sizes[1 - FEWEST_CASES :].sum()) + 1, FEWEST_CASES)

    def scorecard(self, lines: pl.DataFrame, rows: int) -> pl.DataFrame:
        """A rare line's `value` becomes null. The shares are of so many `rows`."""
        least = (self._fewest_rows - 0.5) / rows
        is_told = (pl.col("share") > least) | (pl.col("value") == GAP)
        parts = []
        for own in lines.partition_by(pl.selectors.matches("^(attribute|class)$")):
            if len(ranges := own.drop_nulls("start")):
                parts.append(self._widened(ranges, least))
            others = own.filter(pl.col("start").is_null())
            parts.append(others.with_columns(value=pl.when(is_told).then("value")))
        return pl.concat(parts, how="diagonal")

    def impact(self, impact: Impact) -> Impact:
        columns, warning = {}, impact.warning
        for name, found in impact.columns.items():
            names, finding = self._group_names(self._table[name]), found.finding
            for one in found.model:
                told = names.get(one.group, "a small group")
                finding = finding.replace(f"of “{one.group}”", f"of “{told}”")
            warning = warning and warning.replace(found.finding, finding)
            people = {who: self._rates(rates, names) for who, rates in found.people.items()}
            model = self._rates(found.model, names)
            columns[name] = replace(found, model=model, people=people, finding=finding)
        return replace(impact, warning=warning, columns=columns)

    def groups(self, name: str, groups: Sequence[Group]) -> list[Group]:
        """Of a protected column."""
        names = self._group_names(self._table[name])
        told = (one for one in groups if one.rows >= self._fewest_rows)
        return [replace(one, name=names[one.name]) for one in told]

    def _rates(self, rates: Sequence[GroupRate], names: Mapping[str, str]) -> tuple[GroupRate, ...]:
        told = (one for one in rates if one.group in names and one.rows >= self._fewest_rows)
        return tuple(replace(one, group=names[one.group]) for one in told)

    def _group_names(self, column: Column) -> dict[str, str]:
        """What to call each group that is large enough."""
        groups = groups_of(column)
        names = {name: name for name in groups}
        values = {name: column.numbers[rows] for name, rows in groups.items() if name != BLANK}
        if column.kind in ("number", "date") and any(map(np.ptp, values.values())):
            ends = [float(np.nanmin(column.numbers)), *(one.max() for one in values.values())]
            names.update(zip(values, _range_names(ends, column), strict=True))
        return {name: names[name] for name in groups if groups[name].sum() >= self._fewest_rows}

    def _widened(self, ranges: pl.DataFrame, least: float) -> pl.DataFrame:
        """Thin ranges join their neighbours. The mean of the doubts errs on the wide side."""
        share = pl.col("share")
        bands = ranges.group_by(
            pl.Series("band", _bands(ranges["share"], least)), maintain_order=True
        ).agg(
            pl.col("^(attribute|class|source|start)$").first(),
            pl.col("end").last(),
            (pl.col("points", "doubt") * share / share.sum()).sum(),
            share.sum(),
        )
        names = _range_names([bands["start"][0], *bands["end"]], self._table[bands["attribute"][0]])
        doubt = pl.when(ranges["doubt"].has_nulls()).then(None).otherwise("doubt")
        return bands.drop("band").with_columns(value=pl.Series(names), doubt=doubt)


def _bands(shares: pl.Series, least: float) -> list[int]:
    """Numbers the neighbours that together exceed the least share."""
    bands, band, held = [], 0, 0.0
    for share in shares:
        bands.append(band)
        if (held := held + share) > least:
            band, held = band + 1, 0.0
    return [min(one, max(band - 1, 0)) for one in bands]


def _range_names(ends: Sequence[float], column: Column) -> list[str]:
    if not (cuts := list(_round_cuts(ends, column))):
        return ["any value"]
    return [f"up to {cuts[0]}", *map(" to ".join, pairwise(cuts)), f"beyond {cuts[-1]}"]


def _round_cuts(ends: Sequence[float], column: Column) -> Iterator[str]:
    """All but the outer ends, each as round as the ranges on its two sides allow."""
    for before, cut, after in zip(ends, ends[1:], ends[2:], strict=False):
        leeway = min(cut - before or np.inf, after - cut) / 3
        if column.kind == "date":
            form = "%Y" if leeway > 365 else "%Y-%m" if leeway > 30 else "%Y-%m-%d"
            yield format(moment_of(float(cut)), form + " %H:%M" * bool(leeway < 1 / 3))
        else:
            digits = np.format_float_positional(
                round(float(cut), -floor(log10(leeway))) + 0.0, trim="-"
            )
            yield digits + "%" * (column.spec.unit == "%")
