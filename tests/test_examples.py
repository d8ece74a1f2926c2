"""What the two guides say that their examples find."""

import re
import runpy
from pathlib import Path

import polars as pl

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(name, folder):
    runpy.run_path(str(EXAMPLES / f"{name}.py"))["main"](folder)


def test_hiring_finds_and_strikes_the_gap(tmp_path, capsys):
    run("hiring", tmp_path)
    said = capsys.readouterr().out
    assert "“reject” when career_gap is above" in said
    before, after = map(float, re.findall(r"The ratio is ([\d.]+)", said))
    assert before < 0.8 < 0.9 < after
    shortlist = pl.read_csv(tmp_path / "shortlist.csv")
    assert shortlist["rank"].to_list() == list(range(1, 51))
    assert "career_gap" not in shortlist.select("^reason_.*$").write_csv()


def test_triage_learns_that_both_extremes_are_bad(tmp_path, capsys):
    run("triage", tmp_path)
    assert "beats always answering “urgent”" in capsys.readouterr().out
    points = pl.read_excel(tmp_path / "points.xlsx").filter(attribute="pressure")["points"]
    assert min(points[0], points[-1]) > points[len(points) // 2] + 1
    scored = pl.read_csv(tmp_path / "scored.csv")
    assert set(scored["prediction"]) == {"emergency"}
    assert scored["reason_1"].str.contains(r"^pressure [\d.]+ is very high$").all()
    assert "V0001" not in (tmp_path / "card.html").read_text()
