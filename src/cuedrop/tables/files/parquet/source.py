"""Parts as one table."""

from collections.abc import Iterator
from pathlib import Path

from cuedrop.tables.files.parquet.layout import Layout
from cuedrop.tables.files.parquet.parts import Part
from cuedrop.tables.files.parquet.unpacking import frames_within_limits
from cuedrop.tables.files.source import Batch, Source
from cuedrop.tables.frames import simplified_frame

_PANDAS_INDEX = "__index_level_"


class ParquetSource(Source):
    line_word = "row"

    def __init__(self, path: Path, *parts: Part) -> None:
        super().__init__(str(path), "parquet" if parts[0].delta_version is None else "delta")
        self._parts = parts

    def batches(self) -> Iterator[Batch]:
        layout, row = Layout.of(self._parts), 1
        for rows in frames_within_limits(self._parts, len(layout.types), self.name):
            cells = layout.arranged(rows)
            names = [name for name in cells.columns if not name.startswith(_PANDAS_INDEX)]
            yield Batch.numbered(simplified_frame(cells[names]), row)
            row += cells.height

    def has_more_rows_than(self, limit: int) -> bool:
        return sum(part.height() for part in self._parts) > limit
