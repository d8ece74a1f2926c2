"""The interview: what it shows a person, and what it takes from them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cuedrop.errors import ConflictError, CuedropError
from cuedrop.learning.record.statement import Cues, Statement, cues_of
from cuedrop.learning.stating import directions_for
from cuedrop.projects.errors import ConsentError
from cuedrop.projects.guide import Guide
from cuedrop.projects.labelling.spreads import Histogram, common_choices, histogram_of
from cuedrop.projects.labels import match_statement
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.workspace import Workspace
from cuedrop.tables import Column


@dataclass(frozen=True)
class Offer:
    """A level or a word, and the share of rows that have it."""

    name: str
    share: float


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str
    description: str
    unit: str
    directions: tuple[str, ...]
    """Those that are one word."""
    histogram: Histogram | None
    choices: tuple[Offer, ...]
    missing: float | None
    """The share of rows that have no value, rounded. None if all have one."""


@dataclass(frozen=True)
class Interview:
    """The attributes that a person may see, and their own statement so far."""

    attributes: tuple[Attribute, ...]
    cues: Cues


class Interviews:
    """The annotator's way to make a statement. The owner's, `state_cues`, keeps nothing back."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def is_due(self, name: str) -> bool:
        """Whether the page should begin with it."""
        with self._workspace.store.reading() as history:
            person = history.people.spelling(name)
            has_answers = any(one.origin != "ruling" for one in history.answers_of(person))
            return history.settings.interview and not (has_answers or person in history.statements)

    def open(self, name: str) -> Interview:
        with self._workspace.store.reading() as history:
            statement = history.statements.get(_admitted(history, name), ())
            setup = self._workspace.setup
        columns = (setup.standing_table[name] for name in setup.visibility.visible_names)
        described = (_described(one, setup.settings.guide) for one in columns)
        return Interview(tuple(described), cues_of(statement))

    def take(self, name: str, cues: Cues, expected: Cues | None = None) -> None:
        """`expected` is the statement that this one is meant to replace."""
        with self._workspace.writing() as (journal, setup):
            person, classes = _admitted(journal.history, name), setup.settings.classes
            saved = journal.history.statements.get(person, ())
            offered = [_as_offered(column, saved) for column in setup.visibility.visible]
            statement = match_statement(cues, classes, offered)
            if saved and expected is not None:
                _expect(saved, [cues, expected], classes, offered)
            journal.state(person, statement)

    def skip(self, name: str) -> None:
        """Record that they were asked. An earlier statement stands."""
        with self._workspace.writing() as (journal, _):
            person = journal.history.people.spelling(name)
            if journal.history.settings.interview and person not in journal.history.statements:
                journal.state(_admitted(journal.history, name), ())


def _admitted(history: ProjectHistory, name: str) -> str:
    person = history.people.spelling(name)
    if not history.settings.interview:
        raise ConflictError("The owner has switched the interview off.")
    if not history.has_consented(person):
        raise ConsentError(f"{person} must accept the consent text before the interview.")
    return person


def _described(column: Column, guide: Guide) -> Attribute:
    sign = "" if column.spec.unit in (None, "plain", "fraction") else str(column.spec.unit)
    missing = float(np.isnan(column.numbers).mean())
    return Attribute(
        name=column.name,
        kind=column.kind,
        description=guide.descriptions.get(column.name, ""),
        unit=guide.units.get(column.name, sign),
        directions=directions_for(column),
        histogram=histogram_of(column),
        choices=tuple(Offer(*one) for one in common_choices(column).items()),
        missing=round(missing, 2) if missing else None,
    )


def _as_offered(column: Column, saved: Statement) -> Column:
    """Without its rare levels and words, which an error would list. Those already stated stay."""
    known = set(common_choices(column))
    for cue in saved:
        if cue.attribute == column.name and isinstance(cue.direction, tuple):
            known.update(cue.direction)
    levels, words = (
        tuple(filter(known.__contains__, names)) for names in (column.levels, column.spec.words)
    )
    return Column(replace(column.spec, levels=levels, words=words), column.cells, column.numbers)


def _expect(
    saved: Statement, acceptable: Sequence[Cues], classes: Sequence[str], offered: Sequence[Column]
) -> None:
    for cues in acceptable:
        with suppress(CuedropError):
            if set(match_statement(cues, classes, offered)) == set(saved):
                return
    raise ConflictError("Other cues were saved for you meanwhile, such as in another window.")
