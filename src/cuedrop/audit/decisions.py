"""`audit_decisions`: from a table of past decisions to each annotator's own cases."""

import json
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any

import numpy as np

from cuedrop.audit.examination import examine
from cuedrop.audit.findings import Audit
from cuedrop.cues import Cases, Codes, Flags
from cuedrop.errors import CuedropError, require_count
from cuedrop.tables import Column, Table, as_table, read_table, warn
from cuedrop.tables.names import fold
from cuedrop.tables.target import classes_of

MOST_CLASSES = 50
# The first and the last of the columns that a project's export puts before each row.
_EXPORT_BEGINS, _EXPORT_ENDS = ("query_id", "row", "annotator", "label"), "origin"


def audit_decisions(
    data: Any,
    *,
    label: str | Iterable[object],
    annotator: str | Iterable[object] | None = None,
    truth: str | Iterable[object] | None = None,
    hidden: str | Iterable[Iterable[str]] | None = None,
    exclude: Iterable[str] = (),
    seed: int = 0,
) -> Audit:
    """Find which attributes each annotator relies on.

    `label`, `annotator`, `truth` and `hidden` each name a column, or give one value a row.

    Args:
        data: a frame, a Table or a table's file, with one decision a row.
        label: the decisions. Rows without one are left out.
        annotator: who made each; by default, one person made them all.
        truth: the true outcomes, where they are known.
        hidden: the attributes not shown. In a column: a JSON list, or names parted by ; | or ,.
        exclude: columns that the annotators never saw.
        seed: draws the folds of the cross-validation.

    >>> ages = list(range(20, 80))
    >>> loans = {"age": ages, "debt": [age * 7 % 11 for age in ages]}
    >>> finding = audit_decisions(loans, label=["yes" if age > 40 else "no" for age in ages])[0]
    >>> finding.verdict, finding.top_cue, finding.cues[0].cuts
    ('one-cue', 'age', (40.5,))
    """
    table = read_table(data) if isinstance(data, str | PathLike) else as_table(data)
    require_count("seed", seed, least=0)
    left_out = [exclude] if isinstance(exclude, str) else list(exclude)
    if table.names[: len(_EXPORT_BEGINS)] == _EXPORT_BEGINS and _EXPORT_ENDS in table.names:
        left_out += table.names[: table.names.index(_EXPORT_ENDS) + 1]
        hidden = "hidden" if hidden is None else hidden
    for given in (label, annotator, truth, hidden):
        # A frame's own column, given by its values, must not explain itself.
        name = given if isinstance(given, str) else getattr(given, "name", None)
        if isinstance(given, str) or (name in table and _is_same_column(table[str(name)], given)):
            left_out.append(str(name))
    rest = table.drop(*left_out)
    columns = [column for column in rest.columns if column.is_attribute]
    if not columns:
        raise CuedropError(
            "The table has no attribute to explain the decisions by. "
            "Add a column of numbers, categories or dates."
        )
    classes, labels = _coded(table, label, "label")
    if not 0 < len(classes) <= MOST_CLASSES:
        raise CuedropError(
            f"The decisions take {len(classes)} different values, and an audit needs 1 to "
            f"{MOST_CLASSES}. Name the column that holds each row's class as the label."
        )
    outcomes = None if truth is None else _outcomes(*_coded(table, truth, "truth"), classes)
    cases = Cases.of(columns, None if hidden is None else _shown(table, hidden, columns))
    findings = []
    for name, rows in _rows_of_each(table, annotator, labels >= 0):
        known = None if outcomes is None else outcomes[rows]
        findings.append(
            examine(name, cases.take(rows), labels[rows], known, columns, classes, seed)
        )
    return Audit(tuple(findings))


def _is_same_column(column: Column, values: Any) -> bool:
    return Table({column.name: values})[column.name].written().equals(column.written())


def _one_a_row(table: Table, given: Iterable[Any], what: str) -> list[Any]:
    values = list(given) if isinstance(given, Iterable) else [given]
    if len(values) != len(table):
        raise CuedropError(
            f"{what} has {len(values)} values for {len(table)} rows. "
            "Give one a row, or a column's name as text."
        )
    return values


def _coded(table: Table, given: str | Iterable[object], what: str) -> tuple[list[str], Codes]:
    """The distinct values, and each row's position among them, or -1 for a gap."""
    if not isinstance(given, str):
        table, given = Table({what: _one_a_row(table, given, what)}, kinds={what: "category"}), what
    target = classes_of(table[given])
    return [str(name) for name in target.classes], target.codes


def _outcomes(names: list[str], codes: Codes, classes: list[str]) -> Codes:
    """Number the outcomes as the decisions are; one that nobody decided gets a code of its own."""
    positions = {fold(name): code for code, name in enumerate(classes)}
    if names and len(classes) > 1 and positions.keys().isdisjoint(map(fold, names)):
        raise CuedropError(
            f"The true outcomes ({', '.join(names[:5])}) and the decisions "
            f"({', '.join(classes[:5])}) have no class in common. Spell them alike."
        )
    if (strange := set(map(fold, names)) - positions.keys()) and positions.keys() - map(
        fold, names
    ):
        warn(f"No decision is spelled like the outcome {min(strange)!r}, so none can match it.")
    return np.array([*(positions.get(fold(name), len(classes)) for name in names), -1])[codes]


def _rows_of_each(
    table: Table, annotator: str | Iterable[object] | None, decided: Flags
) -> list[tuple[str | None, Codes]]:
    if annotator is None:
        return [(None, np.flatnonzero(decided))]
    names, codes = _coded(table, annotator, "annotator")
    people = [*enumerate(names), (-1, None)]
    groups = [(name, np.flatnonzero(decided & (codes == code))) for code, name in people]
    return [(name, rows) for name, rows in groups if len(rows)]


def _shown(table: Table, hidden: str | Iterable[Iterable[str]], columns: Sequence[Column]) -> Flags:
    if isinstance(hidden, str):
        hidden = [text or "" for text in table[hidden].written()]
    positions = {column.name: position for position, column in enumerate(columns)}
    shown = np.ones((len(table), len(columns)), dtype=bool)
    for row, mask in enumerate(_one_a_row(table, hidden, "hidden")):
        names = (table[name].name for name in _names_in(mask, table))
        shown[row, [positions[name] for name in names if name in positions]] = False
    return shown


def _names_in(mask: Iterable[str] | None, table: Table) -> Iterable[str]:
    if not isinstance(mask, str):
        return mask if isinstance(mask, Iterable) else ()  # None or NaN
    if mask.startswith("("):  # a tuple, as Python prints it
        return [name for _, name in re.findall(r"""(['"])(.*?)\1""", mask)]
    if not mask.startswith("["):
        return [mask] if mask in table else filter(str.strip, re.split(r"[;|,]", mask))
    try:
        return [str(name) for name in json.loads(mask)]
    except ValueError:
        raise CuedropError(
            f'{mask!r} is no list of hidden attributes. Write it as ["age", "income"].'
        ) from None
