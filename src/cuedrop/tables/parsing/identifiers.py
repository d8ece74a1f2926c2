"""Telling quantities and categories from ids, codes and free text."""

import re

import numpy as np
import polars as pl

from cuedrop.tables.column import Kind, Numbers
from cuedrop.tables.parsing.context import spread
from cuedrop.tables.words import split

_ID_NAME = re.compile(
    r"(^| )(id|uuid|guid|identifier|mrn|ssn|iban)$|^id |^(index|row|unnamed 0)$"
    r"|^(row|case|record|serial|account|customer|patient|invoice|order|phone|ticket|policy)"
    r" ?(id|no|nr|num|number)$"
    r"|^(patient|subject|participant|customer|client|applicant|employee)( (no|nr|num|number))?$"
)
_PERSONS_NAME = re.compile(
    r"name$|^(patient|participant|customer|client|applicant|candidate|employee|person)$"
)
_SERIAL = r"^\w{0,5}[- ]?[0-9]{4,}$"
_CODE_NAME = re.compile(r"(^| )(zip|zipcode|postcode|postal|plz|code|phone|telephone)$")
_BIRTH_NAME = re.compile(r"\b(dob|d o b|born|bday)\b|birth|geburt|geboorte|naissance|nacimiento")
_MOST_LEVELS = 10_000
_LONGEST_QUANTITY = 1e15  # Past this a float drops digits.


def _words_of(name: str) -> str:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def is_named_as_date(name: str) -> bool:
    return bool({"date", "datum", "dob"} & set(_words_of(name).split()))


def is_named_as_birth(name: str) -> bool:
    return bool(_BIRTH_NAME.search(_words_of(name)))


def kind_of_numbers(cells: pl.Series, numbers: Numbers, *, may_count_rows: bool) -> Kind:
    """Whether a column of numbers holds quantities, codes or ids."""
    sample = numbers[:: max(1, len(numbers) // 500)]
    if (sample % 1 > 0).any():
        return "number"
    name = _words_of(cells.name)
    if _ID_NAME.search(name):
        has_many = len(np.unique(sample)) > 100 or cells.n_unique() > 100
        return "id" if has_many or _share_distinct(cells) > 0.5 else "category"
    if _CODE_NAME.search(name) and cells.n_unique() > 2:
        return "id" if _is_one_a_row(cells) else "category"
    if may_count_rows and _counts_rows(numbers):
        return "id"
    return "number" if cells.dtype.is_float() else _kind_of_digits(cells, sample)


def _counts_rows(numbers: Numbers) -> bool:
    return len(numbers) >= 20 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _kind_of_digits(cells: pl.Series, sample: Numbers) -> Kind:
    digits = spread(cells, 500).cast(pl.String).str.strip_chars()
    digits = digits.filter(digits.str.contains("[0-9]"))
    if digits.is_empty() or not digits.str.contains(r"^\+?[0-9]+$").all():
        return "number"
    if (sample >= _LONGEST_QUANTITY).sum() > len(digits) / 2:
        return "id"
    widths = digits.str.len_bytes()
    is_fixed_width = widths.n_unique() == 1
    if digits.str.contains("^0[0-9]{2}").any():
        # A padded measurement reaches zero sooner or later; a postcode never does.
        if (sample == 0).any() and _share_distinct(digits) < 1:
            return "number"
        if _share_distinct(cells) > 0.9:
            return "id"
        return "category" if is_fixed_width and widths[0] >= 4 else "number"
    return "id" if is_fixed_width and widths[0] >= 9 and _is_one_a_row(cells) else "number"


def kind_of_words(name: str, spellings: pl.Series, rows: int) -> Kind:
    """Whether words are a category, ids, lists or text, from their distinct spellings in `rows`."""
    distinct, sample = len(spellings), spread(spellings.sort(), 500)
    are_many = distinct > min(rows / 2, _MOST_LEVELS)
    # An id may come again, as a patient's does with each visit.
    are_seldom = distinct >= 20 and rows <= 10 * distinct
    length = sample.str.count_matches(r"\S+").to_numpy().mean()
    is_named_as_id = _ID_NAME.search(_words_of(name)) and length < 3  # A subject can be a sentence.
    if is_named_as_id and (are_many or are_seldom or distinct > 100):
        return "id"
    if _PERSONS_NAME.search(_words_of(name)) and are_many and distinct >= 10:
        return "id"
    if are_seldom and distinct > 100 and sample.str.contains(_SERIAL).all():
        return "id"
    if _are_lists(sample):
        return "list"
    if not are_many:
        return "text" if _are_from_a_template(sample) else "category"
    if length >= 4:
        return "text"
    if distinct < (10 if distinct == rows else 30):
        return "category"
    is_unspaced_prose = sample.str.contains(r"[\p{Han}\p{Thai}]{6}").any()
    return "text" if length > 1.2 or is_unspaced_prose else "id"


def _are_lists(cells: pl.Series) -> bool:
    """Short items that recur in other company. `Leeds, UK` and `Smith, Ann` have fixed places."""
    items = split(cells, "list")
    lengths, every = items.list.len().to_numpy(), items.explode().drop_nulls()
    if (lengths > 1).mean() < 0.3 or len(cells) < 4:
        return False
    are_short = every.str.count_matches(r"\S+").to_numpy().mean() <= 3
    is_parted = np.ptp(lengths) > 0 or cells.str.contains(r"[;|\[]").any()
    return bool(are_short and is_parted and len(every) >= 2 * every.n_unique())


def _are_from_a_template(cells: pl.Series) -> bool:
    """Sentences that use the same few words over and over."""
    words = split(cells, "text").explode().drop_nulls()
    return len(cells) >= 8 and len(words) >= max(5 * len(cells), 3 * words.n_unique())


def _share_distinct(cells: pl.Series) -> float:
    return cells.drop_nulls().n_unique() / max(1, cells.count())


def _is_one_a_row(cells: pl.Series) -> bool:
    return cells.count() >= 10 and _share_distinct(cells) > 0.95
