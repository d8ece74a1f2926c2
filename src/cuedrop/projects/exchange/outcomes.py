"""True outcomes that become known after a project has begun."""

from dataclasses import dataclass
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.projects.exchange.files import text_of
from cuedrop.projects.exchange.layout import Layout
from cuedrop.projects.exchange.split import save_outcomes
from cuedrop.projects.labels import read_labels
from cuedrop.projects.workspace import Workspace
from cuedrop.tables import Spellings


@dataclass(frozen=True)
class AddedOutcomes:
    """How many outcomes were new, corrected or `known` already; then the project's totals."""

    added: int
    corrected: int
    known: int
    taught: int
    held_out: int
    set_aside: int

    def __str__(self) -> str:
        aside = f" It sets aside {self.set_aside:,} on rows that it chose itself."
        return (
            f"New outcomes: {self.added:,}. Corrected: {self.corrected:,}. "
            f"Already known: {self.known:,}. The project now teaches {self.taught:,} and holds out "
            f"{self.held_out:,}.{aside if self.set_aside else ''}"
        )


def add_outcomes(
    workspace: Workspace, source: Any, label: str, mapping: Spellings
) -> AddedOutcomes:
    data = text_of(source)
    setup, label = workspace.setup, data.resolve(label)
    layout = Layout(data, setup)
    layout.refuse_a_leak(label)
    labels = read_labels(data, label, setup.settings.classes, mapping)
    if not labels:
        raise CuedropError(f"The column {label!r} holds no outcomes. Name the one that does.")
    outcomes: dict[int, str] = {}
    for row, outcome in zip(layout.find_rows(list(labels)), labels.values(), strict=True):
        if outcomes.setdefault(row, outcome) != outcome:
            key = setup.settings.id_column
            raise CuedropError(
                f"The {f'{key} {setup.key(row)!r}' if key else f'row {row}'} has two outcomes, "
                f"{outcomes[row]!r} and {outcome!r}. Keep the right one. Nothing was added."
            )
    with workspace.writing() as (journal, setup):
        known = journal.history.outcomes
        news = {row: one for row, one in outcomes.items() if known.of(row) != one}
        added = sum(known.of(row) is None for row in news)
        save_outcomes(journal, news, len(setup.table))
        totals = map(len, (known.taught, known.held_out, known.set_aside))
        return AddedOutcomes(added, len(news) - added, len(outcomes) - len(news), *totals)
