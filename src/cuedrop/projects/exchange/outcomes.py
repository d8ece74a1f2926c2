"""True outcomes that become known after a project has begun."""

from dataclasses import dataclass

from cuedrop.errors import CuedropError
from cuedrop.projects.exchange.batches import Arrival, given_before
from cuedrop.projects.exchange.layout import Layout
from cuedrop.projects.exchange.matching import Match
from cuedrop.projects.labels import read_labels
from cuedrop.projects.setup import Setup
from cuedrop.projects.split import settle
from cuedrop.projects.workspace import Workspace
from cuedrop.tables import Spellings, Table


@dataclass(frozen=True)
class AddedOutcomes:
    """How many outcomes were new, corrected or `known` already; then the project's totals."""

    added: int
    corrected: int
    known: int
    taught: int
    held_out: int
    set_aside: int
    warnings: tuple[str, ...] = ()
    batch: int | None = None
    """The number by which to withdraw them, unless they were given before."""

    def __str__(self) -> str:
        aside = f" It sets aside {self.set_aside:,}." * bool(self.set_aside)
        return (
            f"New outcomes: {self.added:,}. Corrected: {self.corrected:,}. "
            f"Already known: {self.known:,}. The project now teaches {self.taught:,} and holds out "
            f"{self.held_out:,}.{aside}"
        )


def add_outcomes(
    workspace: Workspace,
    arrival: Arrival,
    label: str,
    mapping: Spellings | None,
    match: Match | None,
    dry_run: bool,
) -> AddedOutcomes:
    outcomes = _read(arrival.table, label, mapping, match, workspace.setup)
    with workspace.writing(dry_run) as (journal, setup):
        known, batch = journal.history.outcomes, None
        news = [row for row, one in outcomes.items() if known.of(row) != one]
        warnings, standing = [], journal.history.batches.standing
        if earlier := next((one for one in standing if one.outcomes == outcomes), None):
            news, warnings = [], [given_before(earlier)] * bool(news)
        added = sum(known.of(row) is None for row in news)
        if not earlier:
            batch = arrival.log(journal, "outcomes", outcomes=outcomes)
            settle(journal, setup)
        counts = added, len(news) - added, len(outcomes) - len(news)
        totals = len(known.taught), len(known.held_out), len(known.set_aside)
        return AddedOutcomes(*counts, *totals, tuple(warnings), None if dry_run else batch)


def _read(
    data: Table, label: str, mapping: Spellings | None, match: Match | None, setup: Setup
) -> dict[int, str]:
    layout, label, settings = Layout(data, setup), data.resolve(label), setup.settings
    layout.refuse_a_leak(label)
    layout.refuse_predictions(label)
    if not mapping and layout.names.get(label, "") == settings.truth_column:
        mapping = settings.mapping
    labels = read_labels(data, label, settings.classes, mapping or {})
    if not labels:
        raise CuedropError(f"The column {label!r} holds no outcomes. Name the one that does.")
    outcomes: dict[int, str] = {}
    for row, outcome in zip(layout.find_rows(list(labels), match), labels.values(), strict=True):
        if outcomes.setdefault(row, outcome) != outcome:
            key = settings.id_column
            raise CuedropError(
                f"The {f'{key} {setup.key(row)!r}' if key else f'row {row}'} has two outcomes, "
                f"{outcomes[row]!r} and {outcome!r}. Keep the right one. Nothing was added."
            )
    return outcomes
