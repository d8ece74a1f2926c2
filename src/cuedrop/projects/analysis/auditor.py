"""The audit of a project's people. Each is kept until their answers or their statement change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuedrop.audit import Audit, Finding
from cuedrop.audit.disagreements import find_disagreements
from cuedrop.audit.examination import examine
from cuedrop.errors import CuedropError
from cuedrop.learning import Record
from cuedrop.learning.record.statement import Statement
from cuedrop.projects.setup import Snapshot
from cuedrop.tables import fold
from cuedrop.tables.parsing.levels import natural_order

_MANY_ANSWERS, _STEP = 1000, 100


class Auditor:
    """Serves for as long as a project's rows, settings and outcomes stay the same.

    With `in_steps`, a person with very many answers is examined only after each step's worth.
    """

    def __init__(self, *, in_steps: bool = False) -> None:
        self._in_steps = in_steps
        self._kept: dict[object, Finding] = {}

    def audit(self, snapshot: Snapshot) -> Audit:
        answers, statements = snapshot.history.opinions(), statements_in(snapshot)
        if not answers and not statements:
            raise CuedropError("The project has no answers to audit yet. Label some rows first.")
        # In the orders that the audit of an export has, so that the two agree.
        classes = sorted({str(one.label) for one in answers}, key=_in_order)
        by_person = defaultdict(list)
        for record in answers:
            by_person[str(record.annotator)].append(record)
        kept: dict[object, Finding] = {}
        for name in (names := sorted({*by_person, *statements}, key=_in_order)):
            own, statement = by_person[name], statements.get(name, ())
            if self._in_steps and len(own) > _MANY_ANSWERS:
                own = own[: len(own) // _STEP * _STEP]
            latest = own[-1].trail.position if own else 0  # A changed answer moves to the end.
            key = name, len(own), latest, statement, *classes
            kept[key] = self._kept.get(key) or _examine(name, own, statement, classes, snapshot)
        self._kept, setup = kept, snapshot.setup
        parts = find_disagreements(
            statements, setup.visibility.visible, len(setup.settings.classes)
        )
        return Audit(
            tuple(
                replace(finding, disagreements=parts[name]) if parts.get(name) else finding
                for name, finding in zip(names, kept.values(), strict=True)
            )
        )


def statements_in(snapshot: Snapshot) -> dict[str, Statement]:
    """Those that name something, in the order of people's names."""
    named = {str(name): one for name, one in snapshot.history.statements.items() if one}
    return {name: named[name] for name in sorted(named, key=_in_order)}


def _in_order(name: str) -> tuple[object, ...]:
    return natural_order(fold(name))


def _examine(
    name: str,
    answers: Sequence[Record],
    statement: Statement,
    classes: Sequence[str],
    snapshot: Snapshot,
) -> Finding:
    setup, rows = snapshot.setup, np.array([record.row for record in answers], np.intp)
    columns = setup.visibility.attributes
    shown = np.array([[column.name not in one.hidden for column in columns] for one in answers])
    codes: dict[object, int] = {None: -1} | {label: code for code, label in enumerate(classes)}
    labels = np.array([codes[record.label] for record in answers], np.intp)
    known = [
        codes.get(snapshot.history.outcomes.of(record.row), len(classes)) for record in answers
    ]
    return examine(
        name, columns, rows, shown, labels, np.array(known), classes, setup.settings.seed, statement
    )
