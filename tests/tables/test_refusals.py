"""Files that cannot be read, and files past a limit."""

import gzip

import numpy as np
import pytest

from cuedrop import CuedropError, read_table
from cuedrop.tables.files import limits

GOOD = "a,b,c\n1,2,x\n3,4,y\n"


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (GOOD + '5,6,"z\n7,8,w\n', "line 4: a quote.*Remove the stray quote"),
        (GOOD + "5,6\n", "line 4: the row has 2 cells, but the table has 3"),
        (GOOD + '5,6,"x\ny"\n5,6,z,9\n', "line 6: the row has 4 cells.*Put quotes"),
        (GOOD + "5,inf,z\n", "line 4: 'inf' in column 'b' is infinite"),
        ((GOOD + "5,6,ééé\n").encode("utf-8-sig") + b"7,8,\xff\n", "line 5: .*bytes.*--encoding"),
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("a,b,c\n", "a header but no rows"),
        (gzip.compress(GOOD.encode(), mtime=0)[:-9], "damaged or incomplete gzip"),
        (b"PK\x03\x04 not a workbook", "table.csv"),
    ],
)
def test_the_error_names_the_file_the_line_and_the_mend(read, contents, words):
    with pytest.raises(CuedropError, match=words) as refusal:
        read(contents)
    assert "table.csv" in str(refusal.value)


def test_the_command_prints_it_without_a_traceback(cli, tmp_path):
    outcome = cli("inspect", tmp_path / "absent.csv")
    assert (outcome.code, outcome.out) == (2, "")
    assert outcome.err.startswith("Error: Cannot read")


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("ROWS", 1, "--sample N"), ("COLUMNS", 2, "3 columns"), ("CELL_BYTES", 30, "longer than")],
)
def test_past_a_limit(read, monkeypatch, limit, value, words):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(CuedropError, match=words):
        read(GOOD + "5,6," + "z" * 31)


def test_an_archive_that_unpacks_to_too_much(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(CuedropError, match="unpacks to more than"):
        read(gzip.compress(b"a,b\n" + b"1,2\n" * 100_000))


def test_a_file_past_the_limit_can_be_sampled_evenly(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 1000)
    monkeypatch.setattr("cuedrop.tables.files.text.BLOCK_BYTES", 4000)
    (tmp_path / "t.csv").write_text("x\n" + "\n".join(f"{n}.5" for n in range(10_000)))
    first, again, other = (
        read_table(tmp_path / "t.csv", sample=500, seed=seed)["x"].numbers for seed in (0, 0, 1)
    )
    assert first.tolist() == again.tolist() != other.tolist()
    assert len(set(first)) == 500
    assert np.histogram(first, 4, (0, 10_000))[0] == pytest.approx([125] * 4, abs=35)
