"""Which character parts the cells of a text file."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress

from cuedrop.errors import CuedropError
from cuedrop.tables.files.header import HEAD_ROWS, Row

_SEPARATORS = ",;\t|"
_BY_NAME = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "pipe": "|", "space": " "}
_SIGN_OF_ANOTHER = re.compile(r'[;\t|]|(?<![0-9]),|,(?![0-9])|,[0-9]+,|^[^"]*"[^"]*$')
_DECIMAL_COMMA = re.compile(r"\s*[-+]?[0-9.]+(,[0-9]+)?\s*")


def named_separator(name: str) -> str:
    separator = _BY_NAME.get(name.lower(), name)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise CuedropError(
            f"{name!r} cannot be a separator. Give one ASCII character, or one of: "
            "comma, semicolon, tab, pipe, space."
        )
    return separator


def first_rows(head: str, separator: str, first_line: int, count: int = HEAD_ROWS) -> list[Row]:
    """A lenient reading of the first rows, for detection only."""
    reader = csv.reader(io.StringIO(head, newline=None), delimiter=separator, skipinitialspace=True)
    rows, line = [], first_line
    with suppress(csv.Error):  # A huge cell: the rows above it are enough to go by.
        for cells in reader:
            if (row := Row(line, cells)).filled:
                rows.append(row)
            line = first_line + reader.line_num
            if len(rows) >= count:
                break
    return rows


def usual_width(rows: list[Row]) -> int:
    """The commonest count of cells. Of equals, the one that comes first."""
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def detect_separator(head: str) -> str:
    first, *others = head.strip().splitlines()[:HEAD_ROWS]
    if not set(first) & set(_SEPARATORS) and all(map(_DECIMAL_COMMA.fullmatch, others)):
        return ";"  # One column, whose commas are decimal.
    return max(_SEPARATORS, key=lambda separator: _merit(first_rows(head, separator, 1)))


def _merit(rows: list[Row]) -> float:
    """High where many rows have one count of cells, and no other separator is left in them."""
    split = [row for row in rows if len(row.cells) > 1]
    if not split:
        return 0.0
    width = usual_width(split)
    regular = [row for row in split if len(row.cells) == width]
    if len(regular) < 0.1 * len(rows):
        return 0.0
    cells = [cell for row in regular[:50] for cell in row.cells[:50]]
    clean = sum(not _SIGN_OF_ANOTHER.search(cell) for cell in cells) / len(cells)
    return len(regular) * (1 + clean)
