"""Rows that are scored are read as the model's first rows were."""

import polars as pl
import pytest

from cuedrop import CuedropError, Project
from cuedrop.scoring import predict_file
from cuedrop.scoring.model_files import load_model
from cuedrop.scoring.tally import Tally
from cuedrop.tables import ColumnSpec, TableWarning


@pytest.fixture
def model(tmp_path):
    """One that has been through its file."""
    rows = {"rate": [f"{n / 10}%" for n in range(1, 41)], "age": [20 + n % 7 for n in range(40)]}
    said = {"row": range(40), "said": ["low"] * 20 + ["high"] * 20}
    with Project.create(tmp_path / "p.cuedrop", rows, ["low", "high"]) as project:
        project.import_answers(said, label="said")
        project.export(model=tmp_path / "model.json")
    return load_model(tmp_path / "model.json")


def predictions(model, folder, text):
    (folder / "new.csv").write_text(text)
    predict_file(model, folder / "new.csv", folder / "out.csv")
    return pl.read_csv(folder / "out.csv")["prediction"].to_list()


def test_a_row_of_totals_is_not_scored(model, tmp_path):
    with pytest.warns(TableWarning, match="line 4: 'Total, 45' was left out"):
        scored = predictions(model, tmp_path, "ref,rate,age\nA,0.2%,22\nB,3.9%,23\nTotal,,45\n")
    assert scored == ["low", "high"]


def test_a_fraction_is_not_scored_as_a_percentage(model, tmp_path):
    assert predictions(model, tmp_path, "rate,age\n3.9,22\n") == ["high"]
    with pytest.raises(CuedropError, match=r"line 2.*may be 0\.039% or 3\.9%"):
        predictions(model, tmp_path, "rate,age\n0.039,22\n")


def test_each_kind_of_warning_about_a_column_is_kept_once():
    tally, specs = Tally(), [ColumnSpec("x", "number")]
    stray, again, other = (
        "a, row 1: 'ten' in column 'x' is not a number and was read as a gap.",
        "b, row 7: 'six' in column 'x' is not a number and was read as a gap, as were 2 more.",
        "c, row 2: '1,250' in column 'x' was read as 1250.",
    )
    for text in (stray, again, other):
        tally.note([text], specs)
    assert sorted(tally.spellings.values()) == [[stray], [other]]
