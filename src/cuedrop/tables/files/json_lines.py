"""JSON Lines: one object on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.column import POINT_OR_GROUP
from cuedrop.tables.files import limits
from cuedrop.tables.files.source import Batch, Source
from cuedrop.tables.files.text import TextFile
from cuedrop.tables.frames import series_of_objects, simplified_frame

_START_OF_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
# An escaped backslash or a whole pair of surrogates, which stay, or else half of such a pair.
_HALF_CHARACTER = re.compile(rb"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


def _may_hide_numbers(cells: pl.Series) -> bool:
    """Polars reads the number 1.125 as text if the key has text elsewhere."""
    return cells.dtype == pl.String and bool(cells.alias("").str.contains(POINT_OR_GROUP).any())


class JsonLinesSource(Source):
    def __init__(self, text: TextFile) -> None:
        super().__init__(str(text.path), "jsonl")
        self._text = text
        self._keys: set[str] = set()
        self.warnings += text.warnings
        self.details["encoding"] = text.encoding

    @staticmethod
    def recognises(text: TextFile) -> bool:
        is_named_so = bool({".jsonl", ".ndjson"} & {s.lower() for s in text.path.suffixes[-2:]})
        return is_named_so or _START_OF_JSON.match(text.head) is not None

    def batches(self) -> Iterator[Batch]:
        first_line = 1
        for block in self._text.blocks():
            if b"\\u" in block:
                block = _HALF_CHARACTER.sub(lambda found: found[1] or rb"\ufffd", block)
            lines = block.splitlines()
            filled = {n: line for n, line in enumerate(lines, first_line) if line.strip()}
            first_line += len(lines)
            if filled:
                yield Batch(self._parse(filled), np.array(list(filled)))

    def has_more_rows_than(self, limit: int) -> bool:
        return self._text.has_more_lines_than(limit)

    def _parse(self, lines: dict[int, bytes]) -> pl.DataFrame:
        if all(line.startswith(b"{") for line in lines.values()):
            with suppress(pl.exceptions.PolarsError):
                text = b"\n".join(lines.values())
                schema = pl.scan_ndjson(text, infer_schema_length=None).collect_schema()
                self._count_keys(schema)
                if not any(dtype.is_nested() for dtype in schema.dtypes()):
                    cells = pl.read_ndjson(text, schema=schema)
                    if cells.height == len(lines) and not any(map(_may_hide_numbers, cells)):
                        return simplified_frame(cells)
        return self._parse_line_by_line(lines)

    def _count_keys(self, keys: Iterable[str]) -> None:
        self._keys.update(keys)
        limits.check_columns(len(self._keys), self.name)

    def _parse_line_by_line(self, lines: dict[int, bytes]) -> pl.DataFrame:
        """Slower than Polars, but it takes Python's NaN and nested values, and names a bad line."""
        rows = [self._parse_line(number, line) for number, line in lines.items()]
        keys = dict.fromkeys(key for row in rows for key in row)
        self._count_keys(keys)
        columns = {key: series_of_objects([row.get(key) for row in rows]) for key in keys}
        return simplified_frame(pl.DataFrame(columns))

    def _parse_line(self, number: int, line: bytes) -> dict[str, object]:
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise CuedropError(
                f"{self.at(number)}: this is not a JSON object. JSON Lines has one whole object "
                'on each line, such as {"age": 41}, with no brackets or commas around it.'
            )
        return row
