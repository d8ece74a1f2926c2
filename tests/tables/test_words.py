from itertools import combinations, product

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
