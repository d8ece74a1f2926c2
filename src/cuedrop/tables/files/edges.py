"""Lines at a table's head or foot that do not fit its columns: units, totals, small print.

Such a line has no value like those of the rows beside it, and has words or nothing where they have
values. It is left out with a warning. Lines between two rows are always rows.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import Literal

import numpy as np
import polars as pl

from cuedrop.tables.column import ColumnSpec
from cuedrop.tables.files.source import Batch, ReadOptions, Source
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.dates import is_date
from cuedrop.tables.parsing.gaps import GAP_WORDS
from cuedrop.tables.parsing.numbers import is_number, rough_numbers

MOST_LINES = 20  # at each end
_WINDOW = 3 * MOST_LINES
_SURE_CLASHES = 2
_FEWEST_SUMMED = 4
_SHOWN_CHARACTERS = 60
_CAPTION = re.compile(
    r"((grand |sub-?)?(totals?|totale|totaal|sum|summe|gesamt|average|mean)|合計|合计|итого)"
    r"( ?\(.*\))?:?"
)
_STANDS_FOR_A_VALUE = re.compile(r"#\w|[<>]")  # `#DIV/0!`, `<5`


def without_edges(
    batches: Iterable[Batch], source: Source, options: ReadOptions
) -> Iterator[Batch]:
    """Batches of text, without those lines. Only the last few rows are held back."""
    if options.all_rows:
        yield from batches
        return
    held: deque[Batch] = deque()
    rows, first = 0, None
    for batch in batches:
        if not len(batch.lines):
            continue
        held.append(batch)
        rows += len(batch.lines)
        while rows - len(held[0].lines) >= _WINDOW:
            first = first or _outermost_row(_window(held, 1), source, options.like)
            rows -= len(held[0].lines)
            oldest = held.popleft()
            yield oldest.where(oldest.lines >= first)
    if held:
        first = first or _outermost_row(_window(held, 1), source, options.like)
        last = _outermost_row(_window(held, -1), source, options.like)
        yield from (one.where((one.lines >= first) & (one.lines <= last)) for one in held)


def _window(held: Iterable[Batch], step: int) -> Batch:
    """The lines at one end, from the outside in."""
    ends = slice(_WINDOW) if step > 0 else slice(-_WINDOW, None)
    cells, lines = Batch.joined([Batch(one.cells[ends], one.lines[ends]) for one in held])
    return Batch(cells[ends][::step], lines[ends][::step])


def _outermost_row(window: Batch, source: Source, like: Sequence[ColumnSpec]) -> int:
    """The line of the first that is a row. Those before it are told of."""
    lines = _Lines(window.cells, like, is_head=bool(window.lines[0] <= window.lines[-1]))
    count = len(list(takewhile(lines.is_no_row, range(len(window.lines)))))
    if count > MOST_LINES or count == len(window.lines):
        count = 0
    for at in np.argsort(window.lines[:count]).tolist():
        text = ", ".join(filter(None, lines.rows[at]))
        shown = text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS)
        source.warnings.append(
            f"{source.at(window.lines[at])}: {shown!r} was left out, since it does not fit the "
            "columns. If it is a row like the others, pass --all-rows."
        )
    return int(window.lines[count])


class _Lines:
    """Some lines, each of which can be judged against the rows that lie further in."""

    def __init__(self, cells: pl.DataFrame, like: Sequence[ColumnSpec], is_head: bool) -> None:
        self._is_head = is_head
        self.rows = [[(cell or "").strip() for cell in row] for row in cells.iter_rows()]
        distinct = pl.Series(list({cell for row in self.rows for cell in row}), dtype=pl.String)
        self._measures = set(distinct.filter(is_number(distinct) | is_date(distinct)))
        specs = {fold(spec.name): spec for spec in like}
        self._half_full = np.median([sum(map(bool, row)) for row in self.rows]) / 2
        self._specs = [specs.get(fold(name)) for name in cells.columns]

    def is_no_row(self, index: int) -> bool:
        line = self.rows[index]
        # Further lines of small print must not pass for rows that this one is like.
        inner = list(dropwhile(self._is_sparse, self.rows[index + 1 :]))
        first = next((at for at, cell in enumerate(line) if not _is_gap(cell)), None)
        if len(line) < 2 or first is None or not inner:
            return False
        columns = list(zip(*inner, strict=True))
        is_captioned = _is_caption(line[first], columns[first], all(line))
        verdicts = []
        for each in zip(line, columns, self._specs, strict=True):
            if (verdict := self._judge(*each, is_captioned)) == "fits":
                return False
            verdicts.append(verdict)
        if all(line) and not (is_captioned or self._is_head):
            return False  # Units and questions fill a line with words, but only under the header.
        # `absent` in every column is one remark on a real row.
        clashes = len({cell for cell, v in zip(line, verdicts, strict=True) if v == "clashes"})
        has_twin = list(map(bool, line)) in [list(map(bool, row)) for row in inner]
        missing = 0 if has_twin and not clashes else verdicts.count("is missing")
        return (
            is_captioned or clashes >= _SURE_CLASHES or clashes + missing > verdicts.count("is new")
        )

    def _is_sparse(self, row: Sequence[str]) -> bool:
        return bool(sum(map(bool, row)) <= self._half_full)

    def _judge(
        self, cell: str, others: Sequence[str], spec: ColumnSpec | None, is_captioned: bool
    ) -> Literal["fits", "clashes", "is missing", "is new"] | None:
        values = [other for other in others if not _is_gap(other)]
        if _is_gap(cell):
            return "is missing" if not cell and len(values) > len(others) / 2 else None
        words = [value for value in values if value not in self._measures]
        is_measured = len(words) < len(values) / 2
        is_measured |= spec is not None and spec.kind in ("number", "date")
        if cell in self._measures or _STANDS_FOR_A_VALUE.match(cell):
            is_among_words = bool(words) and words == values and not is_measured
            return None if is_captioned or is_among_words or _sums_up(cell, values) else "fits"
        if fold(cell) in map(fold, [*values, *(spec.levels if spec else ())]):
            return "fits"
        if is_measured:
            return "clashes"
        if "9" in _shape(cell) and _shape(cell) in map(_shape, words):
            return "fits"
        are_codes = len(values) > 1 and all(map(_is_code, values))
        return "is new" if not are_codes else "fits" if _is_code(cell) else "clashes"


def _is_caption(cell: str, others: Sequence[str], is_full: bool) -> bool:
    """`Total` or `Printed:`, in a column whose rows have no such thing.

    In a line that fills every column, `RE:` is text, and `average` among levels is one more level.
    """
    if fold(cell) in map(fold, others) or all(one.endswith(":") for one in others):
        return False
    if _CAPTION.fullmatch(fold(cell)):
        return not is_full or len(set(others)) > len(others) / 2
    return cell.endswith(":") and not is_full


def _is_gap(cell: str) -> bool:
    return cell.lower() in GAP_WORDS


def _shape(cell: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", cell))


def _is_code(cell: str) -> bool:
    return " " not in cell and "9" in _shape(cell)


def _sums_up(cell: str, others: Sequence[str]) -> bool:
    """Whether a number is as large as all the others together."""
    numbers = rough_numbers(pl.Series([cell, *others])).to_numpy()
    parts = np.abs(numbers[1:][np.abs(numbers[1:]) > 0])
    return len(parts) >= _FEWEST_SUMMED and bool(abs(numbers[0]) >= 0.99 * parts.sum())
