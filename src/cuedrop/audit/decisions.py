"""`audit_decisions`: from a table of past decisions to each annotator's own cases."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from cuedrop.audit import exports
from cuedrop.audit.examination import examine
from cuedrop.audit.findings import Audit
from cuedrop.audit.selection import impact_of_decisions
from cuedrop.cues import Codes, Flags
from cuedrop.errors import CuedropError, require_count
from cuedrop.learning.classes import check_limits
from cuedrop.tables import (
    Column,
    ReadOptions,
    Spellings,
    Table,
    find_class,
    fold,
    load_table,
    read_classes,
    warn,
)
from cuedrop.tables.names import find
from cuedrop.tables.parsing.levels import natural_order
from cuedrop.tables.target import classes_of

_NOT_LABELLING = ("ruling", "practice")


def audit_decisions(
    data: Any,
    *,
    label: str | Iterable[object],
    annotator: str | Iterable[object] | None = None,
    truth: str | Iterable[object] | None = None,
    hidden: str | Iterable[Iterable[str]] | None = None,
    exclude: Iterable[str] = (),
    mapping: Spellings | None = None,
    protected: Iterable[str] = (),
    favourable: str | None = None,
    seed: int = 0,
) -> Audit:
    """Find which attributes each annotator relies on.

    `label`, `annotator`, `truth` and `hidden` each name a column, or give one value a row.

    Args:
        data: a frame, a Table or a table's file, with one decision a row.
        label: the decisions. Rows without one are left out.
        annotator: who made each; by default one person made them all, unless this is an export.
        truth: the true outcomes, where they are known.
        hidden: the attributes not shown. In a column: a JSON list, or names parted by ; | or ,.
        exclude: columns that the annotators never saw.
        mapping: the decision that each other word in `truth` stands for, or None for "not known".
        protected: columns by which to compare how often the decisions select a row.
        favourable: the decision that counts as being selected.
        seed: draws the folds of the cross-validation.

    >>> ages = list(range(20, 80))
    >>> loans = {"age": ages, "debt": [age * 7 % 11 for age in ages]}
    >>> finding = audit_decisions(loans, label=["yes" if age > 40 else "no" for age in ages])[0]
    >>> finding.verdict, finding.top_cue, finding.cues[0].cuts
    ('one-cue', 'age', (40.5,))
    """
    require_count("seed", seed, least=0)
    roles = annotator, truth, hidden
    table = load_table(data, ReadOptions(as_text=lambda names: kept_as_text(names, *roles)))
    left_out = [exclude] if isinstance(exclude, str) else list(exclude)
    counted = np.ones(len(table), dtype=bool)
    aliases: dict[str, str] = {}
    if is_export := exports.is_export(table.names):
        aliases = exports.listed_columns(table)
        left_out += exports.not_attributes(table, aliases.values())
        counted = ~np.isin(np.array(exports.cells_of(table, "origin"), object), _NOT_LABELLING)
        counted &= np.array(exports.cells_of(table, "status"), object) != exports.WITHDRAWN
        annotator = "annotator" if annotator is None else annotator
        hidden = "hidden" if hidden is None and "hidden" in table else hidden
    for given in (label, annotator, truth, hidden):
        # A frame's own column, given by its values, must not explain itself.
        name = given if isinstance(given, str) else getattr(given, "name", None)
        if isinstance(given, str) or (name in table and _is_same_column(table[str(name)], given)):
            left_out.append(str(name))
    unused = set(map(table.resolve, left_out))
    columns = [one for one in table.columns if one.is_attribute and one.name not in unused]
    if not columns:
        raise CuedropError(
            "The table has no attribute to explain the decisions by. "
            "Add a column of numbers, categories or dates."
        )
    classes, labels = _decisions(table, label, are_all_classes=is_export)
    if not classes:
        raise CuedropError("No row has a decision. Name the column that holds each row's class.")
    check_limits(classes, "The label")
    if truth is None and mapping:
        raise CuedropError("A mapping spells the true outcomes, so name their column too.")
    outcomes = (
        None if truth is None else _outcomes(_column(table, truth, "truth"), classes, mapping)
    )
    shown = _shown(table, [()] * len(table) if hidden is None else hidden, columns, aliases)
    findings, people = [], dict(_rows_of_each(table, annotator, counted & (labels >= 0)))
    for name, rows in people.items():
        known = None if outcomes is None else outcomes[rows]
        findings.append(
            examine(name, columns, rows, shown[rows], labels[rows], known, classes, seed)
        )
    groups = [table[name] for name in ([protected] if isinstance(protected, str) else protected)]
    if favourable is not None and not groups:
        raise CuedropError("The favourable class is for selection rates, so name --protected too.")
    if not (groups and people):
        return Audit(tuple(findings))
    is_whole = np.asarray(shown[:, shown.any(axis=0)].all(axis=1))
    impact = impact_of_decisions(groups, columns, classes, labels, people, is_whole, favourable)
    return Audit(tuple(findings), impact)


def kept_as_text(names: list[str], *roles: object) -> list[str]:
    """Of a file's columns, those that hold no attribute: an export's own, and those with a role."""
    named = [*roles, *(exports.LEADING_COLUMNS if exports.is_export(names) else ())]
    return list(filter(None, (find(name, names) for name in named if isinstance(name, str))))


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


def _column(table: Table, given: str | Iterable[object], what: str) -> Column:
    if isinstance(given, str):
        return table[given]
    return Table({what: _one_a_row(table, given, what)}, kinds={what: "category"})[what]


def _decisions(
    table: Table, label: str | Iterable[object], *, are_all_classes: bool
) -> tuple[list[str], Codes]:
    """The classes, and each row's position among them, or -1 for a gap.

    In an export, or in a list of words, `N/A` can only be a class: a gap would be empty or None.
    """
    given = label if isinstance(label, str) else _one_a_row(table, label, "label")
    column = _column(table, given, "label")
    is_words = isinstance(label, list | tuple) and all(isinstance(x, str | None) for x in given)
    if are_all_classes or is_words:
        return _as_written(column, str.casefold)
    target = classes_of(column)
    if len(words := column.written().filter(target.codes < 0).drop_nulls()):
        warn(
            f"{len(words):,} decisions, such as {words[0]!r}, were taken for gaps and left out. "
            "If that is a class, give it a name that does not look like a gap."
        )
    return [str(name) for name in target.classes], target.codes


def _as_written(column: Column, key: Callable[[str], str]) -> tuple[list[str], Codes]:
    """The distinct cells, each as it was first spelled, and each row's position, or -1 if empty."""
    cells = column.written()
    spellings = cells.drop_nulls().unique(maintain_order=True).to_list()
    first = {key(text): text for text in reversed(spellings)}
    positions = {one: code for code, one in enumerate(sorted(first, key=natural_order))}
    codes = [-1 if text is None else positions[key(text)] for text in cells]
    return [first[one] for one in positions], np.array(codes, dtype=np.intp)


def _outcomes(truth: Column, classes: list[str], mapping: Spellings | None) -> Codes:
    """Number the outcomes as the decisions are; one that nobody decided gets a code of its own."""
    meant = {str(name) for name in (mapping or {}).values() if name is not None}
    undecided = [name for name in meant if find_class(name, classes) is None]
    outcomes = read_classes(truth, [*classes, *undecided], mapping)
    names = outcomes.drop_nulls().unique(maintain_order=True).to_list()
    if names and len(classes) > 1 and set(classes).isdisjoint(names):
        raise CuedropError(
            f"The true outcomes ({', '.join(names[:5])}) and the decisions "
            f"({', '.join(classes[:5])}) have no class in common. Spell them alike, or say which "
            f"is which, as in --map {names[0]}={classes[0]} (mapping=)."
        )
    if (strange := set(names) - set(classes)) and set(classes) - set(names):
        warn(f"No decision is spelled like the outcome {min(strange)!r}, so none can match it.")
    codes = {None: -1} | {name: code for code, name in enumerate(classes)}
    return np.array([codes.get(name, len(classes)) for name in outcomes], dtype=np.intp)


def _rows_of_each(
    table: Table, annotator: str | Iterable[object] | None, decided: Flags
) -> list[tuple[str | None, Codes]]:
    if annotator is None:
        return [(None, np.flatnonzero(decided))]
    column = _column(table, annotator, "annotator")
    if exports.is_export(table.names):
        exports.refuse_two_owners(table, column.written().to_list())
    names, codes = _as_written(column, fold)
    people = [*enumerate(names), (-1, None)]
    groups = [(name, np.flatnonzero(decided & (codes == code))) for code, name in people]
    return [(name, rows) for name, rows in groups if len(rows)]


def _shown(
    table: Table,
    hidden: str | Iterable[Iterable[str]],
    columns: Sequence[Column],
    aliases: Mapping[str, str],
) -> Flags:
    if isinstance(hidden, str):
        hidden = [text or "" for text in table[hidden].written()]
    positions = {column.name: position for position, column in enumerate(columns)}
    shown = np.ones((len(table), len(columns)), dtype=bool)
    for row, mask in enumerate(_one_a_row(table, hidden, "hidden")):
        names = (aliases.get(name) or table[name].name for name in _names_in(mask, table))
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
    except (ValueError, RecursionError):
        raise CuedropError(
            f'{mask!r} is no list of hidden attributes. Write it as ["age", "income"].'
        ) from None
