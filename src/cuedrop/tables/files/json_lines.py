"""JSON Lines: one object on each line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import polars as pl

from cuedrop.errors import CuedropError
from cuedrop.tables.files import limits
from cuedrop.tables.files.source import Batch, Source
from cuedrop.tables.files.text import TextFile
from cuedrop.tables.frames import series_of_objects, simplified_frame

_START_OF_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


class JsonLinesSource(Source):
    def __init__(self, text: TextFile) -> None:
        super().__init__(text.path, "jsonl")
        self._text = text
        self.warnings += text.warnings
        self.details["encoding"] = text.encoding

    @staticmethod
    def recognises(text: TextFile) -> bool:
        is_named_so = bool({".jsonl", ".ndjson"} & {s.lower() for s in text.path.suffixes[-2:]})
        return is_named_so or _START_OF_JSON.match(text.head) is not None

    def batches(self) -> Iterator[Batch]:
        first_line = 1
        for block in self._text.blocks():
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
                cells = pl.read_ndjson(b"\n".join(lines.values()), infer_schema_length=None)
                is_flat = not any(dtype.is_nested() for dtype in cells.dtypes)
                if is_flat and cells.height == len(lines):
                    limits.check_columns(cells.width, self.path)
                    return simplified_frame(cells)
        return self._parse_line_by_line(lines)

    def _parse_line_by_line(self, lines: dict[int, bytes]) -> pl.DataFrame:
        """Slower than Polars, but it takes Python's NaN and nested values, and names a bad line."""
        rows = [self._parse_line(number, line) for number, line in lines.items()]
        keys = dict.fromkeys(key for row in rows for key in row)
        limits.check_columns(len(keys), self.path)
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
