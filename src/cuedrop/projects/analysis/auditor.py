"""The audit of a project's people. Each person's is kept until their own answers change."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cuedrop.audit import Audit, Finding
from cuedrop.audit.examination import examine
from cuedrop.errors import CuedropError
from cuedrop.learning import Record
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
        if not (answers := snapshot.history.opinions()):
            raise CuedropError("The project has no answers to audit yet. Label some rows first.")
        # In the orders that the audit of an export has, so that the two agree.
        classes = sorted({str(one.label) for one in answers}, key=_in_order)
        by_person = defaultdict(list)
        for record in answers:
            by_person[str(record.annotator)].append(record)
        kept: dict[object, Finding] = {}
        for name in sorted(by_person, key=_in_order):
            own = by_person[name]
            if self._in_steps and len(own) > _MANY_ANSWERS:
                own = own[: len(own) // _STEP * _STEP]
            key = len(own), own[-1].trail.position, *classes  # A changed answer moves to the end.
            kept[key] = self._kept.get(key) or _examine(name, own, classes, snapshot)
        self._kept = kept
        return Audit(tuple(kept.values()))


def _in_order(name: str) -> tuple[object, ...]:
    return natural_order(fold(name))


def _examine(
    name: str, answers: Sequence[Record], classes: Sequence[str], snapshot: Snapshot
) -> Finding:
    setup, rows = snapshot.setup, np.array([record.row for record in answers])
    columns = setup.visibility.attributes
    shown = np.array([[column.name not in one.hidden for column in columns] for one in answers])
    codes: dict[object, int] = {None: -1} | {label: code for code, label in enumerate(classes)}
    labels = np.array([codes[record.label] for record in answers])
    known = [
        codes.get(snapshot.history.outcomes.of(record.row), len(classes)) for record in answers
    ]
    return examine(
        name, columns, rows, shown, labels, np.array(known), classes, setup.settings.seed
    )
