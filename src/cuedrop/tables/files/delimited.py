"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import ColumnSpec
from cuedrop.tables.files import limits
from cuedrop.tables.files.edges import MOST_LINES, without_edges
from cuedrop.tables.files.header import (
    HEAD_ROWS,
    Flags,
    Layout,
    Row,
    find_layout,
    has_names,
    name_columns,
)
from cuedrop.tables.files.records import Records, split_records
from cuedrop.tables.files.source import Batch, ReadOptions, Source, is_blank, without_blank_rows
from cuedrop.tables.files.text import TextFile
from cuedrop.tables.parsing.formulas import unescape

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(\r\n|\r|\n)', re.IGNORECASE)
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
_DECIMAL_COMMA = re.compile(r"\s*[-+]?[0-9.]+(,[0-9]+)?\s*")
_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)")


class DelimitedSource(Source):
    def __init__(self, text: TextFile, options: ReadOptions) -> None:
        super().__init__(str(text.path), "csv")
        self._text, self._options = text, options
        # By line, the refusal of a short row. It holds unless that line proves to be no row.
        self._short: dict[int, CuedropError] = {}
        self.warnings += text.warnings
        hint = _SEPARATOR_LINE.match(text.head)
        head = text.head[hint.end() :] if hint else text.head
        named = options.separator or (hint and hint[1])
        self._separator = (
            _named_separator(named) if named else _detect_separator(head, options.like)
        )
        self.details |= {"encoding": text.encoding, "separator": self._separator}
        rows = _first_rows(
            head, self._separator, 2 if hint else 1, HEAD_ROWS + (options.header or 0)
        )
        if not rows and len(head) > limits.CELL_BYTES / 8:
            raise limits.cell_too_long(self.at(1))
        layout = find_layout(rows, options, self)
        self._fewest, self._most = _allowed_widths(layout)
        headings = layout.header.cells if layout.header else []
        self._names = name_columns(unescape(pl.Series(headings, dtype=pl.String)), self._most, self)
        self._header_width = len(headings) or self._most
        self._first_line = (layout.header or layout.body[0]).line
        self._first_data_line = layout.body[0].line if layout.body else self._first_line + 1

    def batches(self) -> Iterator[Batch]:
        for batch in without_edges(self._lines(), self, self._options):
            if len(short := batch.lines[np.isin(batch.lines, list(self._short))]):
                raise self._short[short[0]]
            yield batch

    def _lines(self) -> Iterator[Batch]:
        # A block is parsed while the next is read and checked.
        with ThreadPoolExecutor(1) as thread:
            parsing: list[Future[Batch]] = []
            for records in self._records():
                self._warn_of_swallowed_rows(records)
                parsing.append(thread.submit(self._batch, records))
                if len(parsing) > 1:
                    yield parsing.pop(0).result()
            yield from (last.result() for last in parsing)

    def _batch(self, records: Records) -> Batch:
        is_data = records.lines >= self._first_data_line
        self._refuse_ragged_rows(records, is_data)
        batch = Batch(self._parse(records), records.lines).where(is_data)
        return without_blank_rows(self._without_overhang(batch))

    def has_more_rows_than(self, limit: int) -> bool:
        return self._text.has_more_lines_than(limit) and super().has_more_rows_than(limit)

    def _records(self) -> Iterator[Records]:
        return split_records(self._table_blocks(), self._separator, self.at, self._first_line)

    def _table_blocks(self) -> Iterator[bytes]:
        """The text from the table's first line on. A title above it need not be valid CSV."""
        titles = self._first_line - 1
        for block in self._text.blocks():
            start = 0
            while titles and (line := _LINE.match(block, start)):
                start, titles = line.end(), titles - 1
            yield block[start:]

    def _parse(self, records: Records) -> pl.DataFrame:
        # A made-up header fixes the width, and keeps Polars from taking text for a zip header.
        header = self._separator.join(f'"{position}"' for position in range(self._most))
        cells = pl.read_csv(
            f"{header}\n".encode() + records.text,
            separator=self._separator,
            infer_schema=False,
            truncate_ragged_lines=True,
        )
        if b"'" in records.text:
            cells = pl.DataFrame([unescape(column) for column in cells])
        cells.columns = self._names
        return cells

    def _refuse_ragged_rows(self, records: Records, is_data: Flags) -> None:
        is_odd = is_data & ((records.widths < self._fewest) | (records.widths > self._most))
        is_odd &= np.diff(records.ends, prepend=-1) > 1
        for index in np.flatnonzero(is_odd).tolist():
            if records.row(index).strip(b' \t\r"' + self._separator.encode()):
                line, width = int(records.lines[index]), records.widths[index]
                is_comment = records.row(index).startswith(b"#")
                refusal = self._comment(line) if is_comment else self._ragged(line, width)
                if width > self._most:
                    raise refusal
                self._short[line] = refusal
                if len(self._short) > 2 * MOST_LINES:
                    return

    def _comment(self, line: int) -> CuedropError:
        return CuedropError(
            f"{self.at(line)}: this looks like a comment, and those are skipped only above and "
            "below the table. Remove it, or give it the other rows' cells."
        )

    def _without_overhang(self, batch: Batch) -> Batch:
        """Drop the empty columns that lie beyond the header."""
        for column in batch.cells[:, self._header_width :]:
            if len(filled := (~is_blank(column)).arg_true()):
                raise self._ragged(batch.lines[filled[0]], self._most)
        return Batch(batch.cells[:, : self._header_width], batch.lines)

    def _ragged(self, line: int, width: int) -> CuedropError:
        expected = self._fewest if width < self._fewest else self._header_width
        mend = (
            "Add the missing cells, or remove the line if it is not a row"
            if width < expected
            else f"Put quotes around any cell that contains {self._separator!r}"
        )
        return CuedropError(
            f"{self.at(line)}: the row has {width} {'cell' if width == 1 else 'cells'}, but the "
            f"table has {expected}. {mend}. If the file is misread, pass --separator or "
            "--header-line."
        )

    def _warn_of_swallowed_rows(self, records: Records) -> None:
        """Two stray quotes make one valid cell of all the rows between them."""
        spans = np.diff(records.lines)
        for index in np.flatnonzero(spans > 1)[:1000].tolist():
            lines = records.row(index).splitlines()
            widths = {line.count(self._separator.encode()) + 1 for line in lines}
            if widths == {self._most} and self._most > 1:
                self.warnings.append(
                    f"{self.at(records.lines[index])}: a quoted cell runs over {len(lines)} lines "
                    "that each look like a row. If they are rows, remove the stray quotes."
                )
                return


def _named_separator(name: str) -> str:
    separator = (_SEPARATORS | {"\\t": "\t", "space": " "}).get(name.lower(), name)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise CuedropError(
            f"{name!r} cannot be a separator. Give one ASCII character, or one of: "
            "comma, semicolon, tab, pipe, space."
        )
    return separator


def _detect_separator(head: str, like: Sequence[ColumnSpec]) -> str:
    filled = [line for line in head.splitlines()[: 10 * HEAD_ROWS] if line.strip()] or [""]
    lines = ([line for line in filled if not line.startswith("#")] or filled)[:HEAD_ROWS]
    names = [spec.name for spec in like]
    for separator in _SEPARATORS.values():
        if any(has_names(line.replace('"', "").split(separator), names) for line in lines[:10]):
            return separator
    common = [s for s in _SEPARATORS.values() if sum(s in line for line in lines) > len(lines) / 10]
    if common == [","] and "," not in lines[0] and all(map(_DECIMAL_COMMA.fullmatch, lines[1:])):
        return ";"  # One column, whose commas are decimal.
    if len(common) < 2:
        return common[0] if common else ","
    import clevercsv  # It takes a third of a second to load, and most files leave no choice.

    dialect = clevercsv.Detector().detect("\n".join(lines)[:50_000], delimiters=common)
    return (dialect and dialect.delimiter) or common[0]


def _first_rows(head: str, separator: str, first_line: int, count: int) -> list[Row]:
    """A lenient reading of the first rows, in which to look for the header."""
    reader = csv.reader(io.StringIO(head, newline=None), delimiter=separator, skipinitialspace=True)
    rows, line, comments = [], first_line, 0
    with suppress(csv.Error):  # A huge cell: the rows above it are enough to go by.
        for cells in reader:
            if (row := Row(line, cells)).filled:
                rows.append(row)
                comments += row.is_comment and comments < 10 * HEAD_ROWS
            line = first_line + reader.line_num
            if len(rows) >= count + comments:
                break
    return rows


def _allowed_widths(layout: Layout) -> tuple[int, int]:
    """The fewest and most cells that a row may have. They differ by empty trailing columns."""
    if layout.header is None:
        [(usual, _)] = Counter(len(row.cells) for row in layout.body).most_common(1)
        return usual, usual
    headings = layout.header.cells
    named = max(position for position, cell in enumerate(headings, 1) if cell.strip())
    # A comma too many in one row must not pass for a trailing separator, so it takes several.
    trailing = [len(row.cells) for row in layout.body if not row.cells[-1].strip()]
    is_habit = sum(width > len(headings) for width in trailing) > len(layout.body) / 4
    return named, max(trailing) if is_habit else len(headings)
