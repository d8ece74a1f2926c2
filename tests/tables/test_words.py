from itertools import combinations, product

import numpy as np
import pandas as pd
import polars as pl
import pytest

from cuedrop import Table

SKILLS = [list(some) for n in (1, 2, 3) for some in combinations(["python", "sql", "aws", "r"], n)]
TOWNS = ["Leeds", "York", "Hull", "Bath", "Ely", "Ripon"]
REPAYMENT = ["all credits paid back duly", "delay in paying off in the past", "no credits taken"]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        *(
            ("skills", [mark.join(some) for some in SKILLS] * 10, "list")
            for mark in ("; ", ",", "|")
        ),
        ("skills", SKILLS * 10, "list"),
        ("town", [f"{town}, UK" for town in TOWNS] * 20, "category"),
        ("history", REPAYMENT * 40, "category"),
        ("cv", [f"Moved from {a} to {b} for work." for a, b in product(TOWNS, TOWNS)] * 9, "text"),
        ("patient_id", [f"MRN{n:05}" for n in range(40)] * 3, "id"),
        ("ref", [f"MRN{n:05}" for n in range(200)] * 3, "id"),
        ("patient", [*range(500, 700)] * 3, "id"),
        ("name", [f"{a} {b}" for a, b in product(TOWNS, TOWNS)], "id"),
        ("Applicant name", [f"{a} {b}" for a, b in product(TOWNS, TOWNS)], "id"),
        ("candidate", [f"{a} {b}" for a, b in product(TOWNS, TOWNS)], "id"),
        ("subject", [f"S{n}" for n in range(30)] * 4, "id"),
        ("subject", [f"Refund of {n} for {town}" for n in range(20) for town in TOWNS], "text"),
        ("branch", [f"b{n}" for n in range(150)] * 5, "category"),
    ],
)
def test_the_kind_of_a_column(name, cells, kind):
    column = Table({name: cells})[name]
    assert (column.kind, column.is_attribute) == (kind, kind != "id")
    if kind == "list":
        assert set(column.spec.words) == {"python", "sql", "aws", "r"}


def test_only_words_that_tell_rows_apart_are_read():
    notes = [f"Case {n}: seen on the {'Ward' if n % 2 else 'street'}." for n in range(100)]
    column = Table({"note": [*notes, None, "N/A"]})["note"]
    assert column.spec.words == ("street", "ward")
    assert column.mentions[[0, 1, 100]].toarray().tolist() == [[1, 0], [0, 1], [0, 0]]
    assert column.value(1) == "Case 1: seen on the Ward."


def test_added_rows_bring_new_words_and_a_stored_table_keeps_them():
    table = Table(pl.DataFrame({"skills": SKILLS * 10})).extended({"skills": ["Go; sql"] * 5})
    again = Table.from_bytes(table.to_bytes())["skills"]
    assert again.mentions[:, [again.spec.words.index("go")]].sum() == 5


def test_added_rows_take_no_word_away():
    table = Table({"skills": [f"a{n % 25}; b{n % 24}" for n in range(90)]})
    grown = table.extended({"skills": [f"c{n}; d{n}" for n in range(10)]})
    assert grown["skills"].spec.words == table["skills"].spec.words != ()


@pytest.mark.parametrize("holder", [np.array, tuple, set])
def test_a_frames_lists_are_lists_whatever_holds_them(holder):
    column = Table(pd.DataFrame({"skills": [holder(some) for some in SKILLS * 10]}))["skills"]
    assert (column.kind, set(column.spec.words)) == ("list", {"python", "sql", "aws", "r"})


def test_a_gap_has_no_words():
    column = Table(
        {"note": [f"{'A' if n % 2 else 'The'} case of {n}." for n in range(99)] + ["N/A"]}
    )
    assert "a" in column["note"].spec.words
    assert column["note"].mentions[[99]].sum() == 0


def test_a_full_stop_and_wide_letters_make_no_new_item():
    cells = ["; ".join(some) for some in SKILLS * 10]
    column = Table({"skills": [*cells, "aws; sql.", "ａｗｓ；ＳＱＬ", "aws; sql"]})["skills"]
    stopped, wide, plain = column.mentions[-3:].toarray().tolist()
    assert stopped == wide == plain
