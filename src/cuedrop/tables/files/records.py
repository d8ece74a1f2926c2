"""Where a CSV file's rows begin and end, and how many cells each has.

Polars pads a short row and reads on past a stray quote, both without a word. So the structure is
checked here first, on whole arrays of bytes, and Polars is given only well-formed rows.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cuedrop.errors import CuedropError
from cuedrop.tables.files import limits

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
_LONE_RETURN = re.compile(rb"\r(?!\n)")  # It ends a line on old Macs.
Positions = NDArray[np.int64]


class Records(NamedTuple):
    """Whole rows of text. For each: where it ends, its count of cells and its first line."""

    text: bytes
    ends: Positions
    widths: Positions
    lines: Positions

    def row(self, index: int) -> bytes:
        return self.text[self.ends[index - 1] + 1 if index else 0 : self.ends[index]]


def split_records(
    blocks: Iterable[bytes], separator: str, at: Callable[[int], str], first_line: int
) -> Iterator[Records]:
    """Regroup blocks of lines into blocks of rows, which differ where a cell has a line break."""
    line, rest = first_line, b""
    for block in blocks:
        text = _LONE_RETURN.sub(b"\n", rest + block)
        quotes = _find(text, _QUOTE)
        if not _is_strictly_quoted(text, quotes, separator):
            text = _requote(text, separator, at, line)
            quotes = _find(text, _QUOTE)
        breaks = _find(text, _LINE_FEED)
        last_lines = np.flatnonzero(np.searchsorted(quotes, breaks) % 2 == 0)
        ends = breaks[last_lines]
        cut = ends[-1] + 1 if len(ends) else 0
        text, rest = text[:cut], text[cut:]
        if len(ends):
            lines = line + np.concatenate([[0], last_lines[:-1] + 1])
            yield Records(text, ends, _widths(text, ends, quotes, separator), lines)
            line += int(last_lines[-1]) + 1
        if len(rest) > limits.ROW_BYTES:
            break
    if rest:
        raise _stray_quote(at(line))


def _find(text: bytes, byte: int) -> Positions:
    if byte not in text:
        return np.empty(0, dtype=np.int64)
    return np.flatnonzero(np.frombuffer(text, dtype=np.uint8) == byte)


def _is_strictly_quoted(text: bytes, quotes: Positions, separator: str) -> bool:
    """Whether every quote opens a cell, closes one, or is doubled inside one."""
    characters = np.frombuffer(text, dtype=np.uint8)
    is_boundary = np.zeros(256, dtype=bool)
    is_boundary[[ord(separator), _QUOTE, _LINE_FEED, _RETURN]] = True
    # The text ends with a line feed, so position -1 is a boundary too.
    before, after = characters[quotes[::2] - 1], characters[quotes[1::2] + 1]
    return bool(is_boundary[before].all() and is_boundary[after].all())


def _requote(text: bytes, separator: str, at: Callable[[int], str], line: int) -> bytes:
    """Rewrite ` "a, b" `, `="007"` and `5" pipe` strictly. Refuse a quote that is left open."""
    end = re.escape(separator) + r"\r\n"
    pad = "" if separator == " " else " *+"
    inside = '(?:[^"]++|"")*+'
    cell = (
        rf'(?<![^{end}])(?:{pad}=?(?P<quoted>"{inside}"){pad}(?=[{end}])'
        rf'|{pad}(?P<unfinished>"{inside}\Z)|{pad}(?P<stray>")'
        rf'|(?P<bare>[^"{end}]*+"[^{end}]*+))'
    )

    def strictly(match: re.Match[bytes]) -> bytes:
        if match["stray"]:
            raise _stray_quote(at(line + text.count(b"\n", 0, match.start())))
        if match["bare"]:
            return b'"' + match["bare"].replace(b'"', b'""') + b'"'
        return match["quoted"] or match["unfinished"]

    return re.sub(cell.encode(), strictly, text)


def _widths(text: bytes, ends: Positions, quotes: Positions, separator: str) -> Positions:
    quotes = quotes[quotes < len(text)]
    at_ends, at_quotes = _count_before(text, ord(separator), ends, quotes)
    widths = np.diff(at_ends, prepend=0) + 1
    quoted = at_quotes[1::2] - at_quotes[::2]
    has_some = quoted > 0
    np.subtract.at(widths, np.searchsorted(ends, quotes[::2][has_some]), quoted[has_some])
    return widths


def _count_before(text: bytes, byte: int, *places: Positions) -> list[Positions]:
    """How often a byte occurs before each place. Counting bits is far quicker than listing them."""
    bits = np.packbits(np.frombuffer(text, dtype=np.uint8) == byte, bitorder="little")
    words = np.pad(bits, (0, -len(bits) % 8)).view("<u8")
    totals = np.bitwise_count(words).cumsum(dtype=np.int64)
    return [
        totals[at // 64] - np.bitwise_count(words[at // 64] >> (at % 64).astype("u8"))
        for at in places
    ]


def _stray_quote(place: str) -> CuedropError:
    return CuedropError(
        f'{place}: a quote (") opens a cell and does not close it. Remove the stray quote, or put '
        'the whole cell in quotes and double each quote inside it ("").'
    )
