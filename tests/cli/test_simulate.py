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


def test_a_second_run_with_many_classes_a_team_and_costs_leaves_no_old_figure(cli, tmp_path):
    table, figures = tmp_path / "t.csv", tmp_path / "out" / "figures"
    table.write_text("x,y\n" + "".join(f"{n}.5,{'abc'[n // 20]}\n" for n in range(60)))
    figures.mkdir(parents=True)
    for name in ("curves-2-sloppy.png", "geometry.svg", "curves-for-my-talk.png"):
        (figures / name).touch()
    options = ["--annotator", "tuned+guesser+swapper", "--outcomes", 9, "--cost", "c=5"]
    options += ["--metric", "auc", "--model", "logistic", "--base-rate", "a=0.2-0.4,b=0.3"]
    assert "outcomes alone" in cli("simulate", table, "--out", figures.parent, *options, *QUICK).out
    assert {path.stem for path in figures.iterdir()} == {"curves", "gains", "curves-for-my-talk"}
    summary = pl.read_csv(figures.parent / "summary.csv")
    assert summary["area"].equals(summary["roc_auc"])
    assert summary["commonest_cost"].to_list() == pytest.approx([200] * len(summary))


def test_an_interview_alone_is_printed_drawn_and_saved(cli, tmp_path):
    options = ["--interview", "frank,vague", "--out", tmp_path]
    printed = cli("simulate", "sample:german-credit", *options, *QUICK).out
    assert "frank interview alone" in printed
    assert pl.read_csv(tmp_path / "summary.csv").select("arm", "interview").rows()[2:] == [
        ("entropy + adaptive", "off"),
        ("entropy + adaptive + frank interview", "frank"),
        ("entropy + adaptive + vague interview", "vague"),
        ("frank interview alone", "frank"),
        ("vague interview alone", "vague"),
    ]
    assert "<dt>The interview alone</dt>" in (tmp_path / "report.html").read_text()
    assert "vague interview alone" in (tmp_path / "figures" / "curves.svg").read_text()


def test_ctrl_c_while_the_workers_start_prints_no_traceback(tmp_path):
    script = tmp_path / "interrupt.py"
    script.write_text(
        "import multiprocessing, os, signal, sys, threading, time\n"
        "from cuedrop.cli import main\n"
        "def interrupt():\n"
        "    while len(multiprocessing.active_children()) < 2:\n"
        "        time.sleep(0.05)\n"
        "    while signal.getsignal(signal.SIGINT) is signal.SIG_IGN:\n"
        "        time.sleep(0.05)\n"
        "    time.sleep(0.3)\n"
        "    os.killpg(0, signal.SIGINT)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "threading.Thread(target=interrupt, daemon=True).start()\n"
        "main(sys.argv[1:])\n"
    )
    command = [sys.executable, script, "simulate", "sample:wdbc", "--workers=2", "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
    assert done.stderr.strip() == "Stopped. The same command goes on from the runs that finished."
    assert done.returncode == 130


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
    assert "cuedrop.cli.labelling.label" in loaded
    assert not {"numpy", "polars", "sklearn", "fastapi"}.intersection(loaded)
