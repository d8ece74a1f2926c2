"""From a cell's text to the form in which levels and words are compared.

SQLite has no patterns and lowers only A to Z, so this is done by replacing, letter by letter.
"""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import polars as pl
from sqlglot import exp

from cuedrop.errors import CuedropError
from cuedrop.scoring.sql.dialects import Dialect, as_text
from cuedrop.scoring.sql.expressions import (
    Sql,
    Step,
    case,
    groups,
    is_in,
    join,
    like,
    part_of,
    replaced,
    trimmed,
)
from cuedrop.scoring.sql.measures import gap_codes
from cuedrop.tables import ColumnSpec
from cuedrop.tables.names import fold
from cuedrop.tables.parsing.gaps import SURE_GAP_WORDS
from cuedrop.tables.words import split

Changes = list[tuple[str, str]]

_CHARACTERS = [chr(code) for code in range(1, 0x20000) if not 0xD800 <= code < 0xE000]
_SPACES = [one for one in _CHARACTERS if one.isspace() and one != " "]
_ONE_SPACE = [(" ", " \t"), ("\t ", ""), ("\t", "")]
_ASCII = string.ascii_lowercase + " " + string.digits + string.punctuation
# Latin, accents, Greek and Cyrillic, and then the usual signs of typeset text.
_USUAL = [
    *range(0xA0, 0x250),
    *range(0x300, 0x500),
    *range(0x1E00, 0x1F00),
    *map(ord, "‐‑–—‘’‚“”„•…€™−→"),
]
# SQLite's parser cannot nest many more calls.
_REPLACED_AT_ONCE = 16
_EDGES = [(" ;", ";"), ("';", ";"), (".;", ";|;"), ("; ", ";"), (";'", ";")]
_EDGE_ROUNDS = 5


def level_steps(spec: ColumnSpec, dialect: Dialect) -> list[Step]:
    """As `fold` spells it, but for numerals. NULL for what is surely a gap."""
    keys = set(map(fold, spec.levels))
    letters = set("".join([*keys, *gap_codes(spec)]))
    usable = letters | set(unicodedata.normalize("NFD", "".join(letters)))
    cased = [(one, _folded(one)) for one in _CHARACTERS[127:] if one.casefold() != one]
    changes = [
        *_composing(letters, str.casefold),
        *(pair for pair in cased if set(pair[1]) <= usable),
    ]
    spaces = [(one, " ") for one in _SPACES] + _ONE_SPACE
    return [
        *_replacing(spaces, dialect),
        _without(word for word in SURE_GAP_WORDS if fold(word) not in keys),
        *_replacing(changes, dialect),
        lambda text: exp.Lower(this=text),
        *([_without(gap_codes(spec))] if spec.gaps else []),
    ]


def word_steps(spec: ColumnSpec, dialect: Dialect) -> list[Step]:
    """Each item between semicolons, or each word between spaces. NULL for a gap."""
    is_list = spec.kind == "list"
    if not is_list and pl.Series(spec.words).str.contains(r"\p{Han}").any():
        raise CuedropError(
            f"SQL cannot split the Chinese or Japanese text of column {spec.name!r} into words. "
            "Strike that column, or score with `cuedrop predict`."
        )
    letters = set("".join(spec.words))
    readable = _alphabets_of(letters)
    changes = _composing(letters, str.lower) + _plain_forms(readable, letters, is_list)
    spaces = [(one, " ") for one in "\t\r\v\f"]

    def if_readable(text: Sql) -> Sql:
        rest = trimmed(text, _ASCII + "".join(readable), "LEADING")
        problem = "a character that the query cannot read. Replace it with a space"
        refusal = as_text(dialect.refusal(spec.name, part_of(rest, 1, 1), problem))
        is_not_ascii = join(exp.NEQ, trimmed(text, _ASCII, "LEADING"), "")
        return case(
            (is_not_ascii, case((join(exp.NEQ, rest, ""), refusal), otherwise=text)), otherwise=text
        )

    return [
        lambda text: case((_is_gap(text, spec, dialect), None), otherwise=text),
        *_replacing([*spaces, ("\n", ";"), *changes], dialect),
        lambda text: exp.Lower(this=text),
        if_readable,
        *(_item_steps(spec, dialect) if is_list else _text_steps(dialect)),
    ]


def mentions(text: Sql, word: str, spec: ColumnSpec) -> Sql:
    """Whether the result of `word_steps` has this word."""
    whole = f";{'|' if word == '.' else word};" if spec.kind == "list" else f" {word} "
    if re.search(r"[%_\\]", whole):
        return join(exp.NEQ, replaced(text, whole, ""), text)
    return like(text, f"%{whole}%")


def _is_gap(text: Sql, spec: ColumnSpec, dialect: Dialect) -> Sql:
    bare = trimmed(_replaced([(one, " ") for one in "\t\r\n\xa0"], dialect, text))
    coded = [is_in(exp.Lower(this=bare), gap_codes(spec))] if spec.gaps else []
    return join(exp.Or, is_in(bare, sorted(SURE_GAP_WORDS)), *coded)


def _item_steps(spec: ColumnSpec, dialect: Dialect) -> list[Step]:
    """Spaces, quotes and full stops are peeled off each item. A full stop is an item, written |."""

    def if_peeled(text: Sql) -> Sql:
        problem = "which has too many quotes or full stops in a row. Remove them"
        is_left = like(text, *(f"%{edge}%" for edge, _ in _EDGES))
        return case((is_left, as_text(dialect.refusal(spec.name, text, problem))), otherwise=text)

    separators = [(one, ";") for one in ',|"[]']
    return [
        lambda text: join(exp.DPipe, ";", text, ";"),
        *_replacing(separators + _ONE_SPACE + _EDGES * _EDGE_ROUNDS, dialect),
        if_peeled,
    ]


def _text_steps(dialect: Dialect) -> list[Step]:
    """A word ends after its run of + and #, as in c++."""
    breaks = [(one, " ") for one in string.punctuation if one not in "_+#"]
    runs = [("+", "<+>"), ("#", "<#>"), ("><", ""), ("<", ""), (">", " ")]
    return [*_replacing(breaks + runs, dialect), lambda text: join(exp.DPipe, " ", text, " ")]


def _alphabets_of(letters: set[str]) -> list[str]:
    """What the query reads beyond ASCII: the usual characters, and those near `letters`."""
    starts = {ord(one) // 128 * 128 for letter in letters for one in letter + letter.upper()}
    codes = {*_USUAL, *(start + step for start in starts - {0} for step in range(128))}
    return [chr(code) for code in sorted(codes) if unicodedata.category(chr(code)) != "Cn"]


def _plain_forms(characters: list[str], letters: set[str], is_list: bool) -> Changes:
    """What `split` makes of each character, where that can make or part a known word."""
    probes = split(pl.Series([f"q{one}q" for one in characters]), "list" if is_list else "text")
    forms = [(";" if is_list else " ").join(parts) for parts in probes.to_list()]
    plain = [form[1:-1] if len(form) > 1 else " " for form in forms]
    return [
        (one, form)
        for one, form in zip(characters, plain, strict=True)
        if form != one and (set(form) <= letters or set(form) & set(" ;"))
    ]


def _composing(letters: set[str], lower: Callable[[str], str]) -> Changes:
    """A letter and its accents may be stored apart."""
    apart = {
        (unicodedata.normalize("NFD", form), letter)
        for letter in letters
        for form in (letter, letter.upper())
        if lower(form) == letter
    }
    return sorted((pair for pair in apart if len(pair[0]) > 1), key=lambda p: (-len(p[0]), p))


def _folded(character: str) -> str:
    return unicodedata.normalize("NFC", character).casefold()


def _without(gaps: Iterable[str]) -> Step:
    listed = sorted(gaps)
    return lambda text: case((is_in(trimmed(text), listed), None), otherwise=trimmed(text))


def _replacing(changes: Changes, dialect: Dialect) -> list[Step]:
    return [partial(_replaced, some, dialect) for some in groups(changes, _REPLACED_AT_ONCE)]


def _replaced(changes: Sequence[tuple[str, str]], dialect: Dialect, text: Sql) -> Sql:
    for old, new in changes:
        text = replaced(text, dialect.text(old), new)
    return text
