import json
import subprocess
import sys

import polars as pl
import pytest

QUICK = ["--repeats", 2, "--queries", 15, "--workers", 1]


def test_simulate_prints_its_target_and_writes_every_file(cli, tmp_path):
    options = ["--hiding", "dropout,rotate", "--base-rate", "malignant=0.4", "--out", tmp_path]
    outcome = cli("simulate", "sample:mammographic-mass", *options, *QUICK)
    assert "target severity (benign, malignant)" in outcome.out
    assert "entropy + rotate" in outcome.out
    figures = {path.name for path in (tmp_path / "figures").iterdir()}
    assert figures == {"curves.png", "curves.svg", "gains.png", "gains.svg"}

    summary = json.loads((tmp_path / "summary.json").read_text())
    areas = pl.read_csv(tmp_path / "curves.csv").group_by("arm").agg(pl.mean("accuracy"))
    assert {s["arm"]: s["area"] for s in summary["summary"]} == pytest.approx(dict(areas.rows()))
    assert "entropy + rotate + base rate malignant=0.4" in areas["arm"]
    report = (tmp_path / "report.html").read_text()
    assert summary["verdict"] in report
    assert "://" not in report


def test_a_wider_target_needs_positive(cli, tmp_path):
    (tmp_path / "t.csv").write_text(
        "x,y\n" + "".join(f"{n}.5,{'abc'[n // 20]}\n" for n in range(60))
    )
    command = ["simulate", tmp_path / "t.csv", "--out", tmp_path / "out", *QUICK]
    assert "--positive" in cli(*command).err
    assert "target y (a, b or c)" in cli(*command, "--positive", "b,c").out


def test_paper_sets_its_results_beside_the_claims(cli, tmp_path, page):
    assert "entropy + adaptive (ours)" in cli("paper", "--out", tmp_path, *QUICK).out
    summary = json.loads((tmp_path / "summary.json").read_text())
    for rates in summary["equation_1"]:
        assert rates["both_shown"] == pytest.approx(0.5 - rates["angle"] / 90, abs=0.005)
        assert rates["nearer_hidden"] == pytest.approx(rates["angle"] / 90, abs=0.005)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".lead").inner_text() == summary["verdict"]
    for claim in summary["claims"]:
        assert claim["found"] in page.inner_text("main")
    assert page.evaluate("[...document.images].filter((image) => image.naturalWidth).length") == 5


def test_help_loads_no_heavy_library():
    code = "import sys, cuedrop.cli as c; c.build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "cuedrop.cli.label" in loaded
    assert not {"numpy", "polars", "sklearn", "fastapi"}.intersection(loaded)
