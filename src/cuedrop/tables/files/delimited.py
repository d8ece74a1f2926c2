"""CSV and its relatives."""

import re
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.files import limits
from cuedrop.tables.files.header import HEAD_ROWS, Flags, Layout, find_layout, name_columns
from cuedrop.tables.files.records import Records, split_records
from cuedrop.tables.files.separators import (
    detect_separator,
    first_rows,
    named_separator,
    usual_width,
)
from cuedrop.tables.files.source import Batch, Form, Source, is_blank, without_blank_rows
from cuedrop.tables.files.text import TextFile
from cuedrop.tables.formulas import unescape

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*(\r\n|\r|\n)', re.IGNORECASE)
_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)")


class DelimitedSource(Source):
    def __init__(self, text: TextFile, form: Form) -> None:
        super().__init__(text.path, "csv")
        self._text = text
        self.doubts += text.doubts
        hint = _SEPARATOR_LINE.match(text.head)
        head = text.head[hint.end() :] if hint else text.head
        named = form.separator or (hint and hint[1])
        self._separator = named_separator(named) if named else detect_separator(head)
        self.details |= {"encoding": text.encoding, "separator": self._separator}
        rows = first_rows(head, self._separator, 2 if hint else 1, HEAD_ROWS + (form.header or 0))
        if not rows and len(head) > limits.CELL_BYTES / 8:
            raise limits.cell_too_long(self.at(1))
        layout = find_layout(rows, form.header, self)
        self._fewest, self._most = _allowed_widths(layout)
        self._names = name_columns(layout.header, self._most, self)
        self._header_width = len(layout.header.cells) if layout.header else self._most
        self._first_line = (layout.header or layout.body[0]).line
        self._has_header = layout.header is not None

    def batches(self) -> Iterator[Batch]:
        # A block is parsed while the next is read and checked.
        with ThreadPoolExecutor(1) as thread:
            parsing: list[Future[Batch]] = []
            for records in self._records():
                self._doubt_swallowed_rows(records)
                parsing.append(thread.submit(self._batch, records))
                if len(parsing) > 1:
                    yield parsing.pop(0).result()
            yield from (last.result() for last in parsing)

    def _batch(self, records: Records) -> Batch:
        is_data = records.lines >= self._first_line + self._has_header
        self._refuse_ragged_rows(records, is_data)
        batch = Batch(self._parse(records), records.lines).where(is_data)
        return without_blank_rows(self._without_overhang(batch))

    def has_more_rows_than(self, limit: int) -> bool:
        if not self._text.has_more_lines_than(limit + self._has_header):
            return False
        rows = -self._has_header
        for records in self._records():
            rows += int((records.widths >= self._fewest).sum())
            if rows > limit:
                return True
        return False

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
                raise self._ragged(records.lines[index], records.widths[index])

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

    def _doubt_swallowed_rows(self, records: Records) -> None:
        """Two stray quotes make one valid cell of all the rows between them."""
        spans = np.diff(records.lines)
        for index in np.flatnonzero(spans > 1)[:1000].tolist():
            lines = records.row(index).splitlines()
            widths = {line.count(self._separator.encode()) + 1 for line in lines}
            if widths == {self._most} and self._most > 1:
                self.doubts.append(
                    f"{self.at(records.lines[index])}: a quoted cell runs over {len(lines)} lines "
                    "that each look like a row. If they are rows, remove the stray quotes."
                )
                return


def _allowed_widths(layout: Layout) -> tuple[int, int]:
    """The fewest and most cells that a row may have. They differ by empty trailing columns."""
    if layout.header is None:
        return usual_width(layout.body), usual_width(layout.body)
    headings = layout.header.cells
    named = max(position for position, cell in enumerate(headings, 1) if cell.strip())
    # A comma too many in one row must not pass for a trailing separator, so it takes several.
    trailing = [len(row.cells) for row in layout.body if not row.cells[-1].strip()]
    is_habit = sum(width > len(headings) for width in trailing) > len(layout.body) / 4
    return named, max(trailing) if is_habit else len(headings)
