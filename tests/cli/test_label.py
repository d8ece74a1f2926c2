"""`cuedrop label` as a process of its own, and the commands that work beside it."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import polars as pl
import pytest

from cuedrop import Project


@contextmanager
def labelling(*arguments, **options):
    command = [sys.executable, "-m", "cuedrop", "label", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, next(line.strip() for line in process.stdout if "?token=" in line)
        finally:
            process.kill()


def post(link, route, **body):
    address, token = link.strip().split("/?token=")
    headers = {"Authorization": f"Bearer {token}"}
    reply = httpx.post(
        f"{address}/api/{route}", json=body, headers=headers, trust_env=False, timeout=60
    )
    return reply.raise_for_status().json()


def test_from_a_file_to_a_model_with_a_crash_on_the_way(cli, tmp_path):
    data, project = tmp_path / "loans.csv", tmp_path / "loans.cuedrop"
    data.write_text("income;age\n" + "".join(f"{n * 37 % 100},5;{20 + n % 9}\n" for n in range(60)))
    options = ["--classes", "approve,decline", "--always-show", "INCOME", "--port", 0]
    with labelling(data, *options) as (_, owners):
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{40,}", owners)
        link = cli("invite", project, "Ann").out
        for _ in range(20):
            query = post(link, "ask")
            label = "approve" if query["shown"]["income"] > 50 else "decline"
            post(link, "tell", id=query["id"], label=label)
        pending = post(link, "ask")
    assert "never overwritten" in cli("label", data, *options).err
    data.rename(tmp_path / "new.csv")

    with labelling(project) as (process, _):
        assert post(link, "ask") == pending
        assert cli("export", project, "--labels", tmp_path / "labels.csv").code == 0
        process.terminate()
        assert process.wait() == 0
    assert len(pl.read_csv(tmp_path / "labels.csv")) == 20
    assert not list(tmp_path.glob("*-wal"))

    cli("predict", project, tmp_path / "new.csv", "--out", tmp_path / "scored.csv")
    expected = ["approve" if n * 37 % 100 >= 50 else "decline" for n in range(60)]
    assert (pl.read_csv(tmp_path / "scored.csv")["prediction"] == pl.Series(expected)).mean() > 0.9
    from_export = [tmp_path / "labels.csv", "--label", "label", "--annotator", "annotator"]
    for source in ([project], from_export):
        [finding] = json.loads(cli("audit", *source, "--json").out)
        assert (finding["annotator"], finding["top_cue"]) == ("Ann", "income")


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT])
def test_a_terminals_signal_ends_the_server_and_its_worker_without_a_word(tmp_path, number):
    path, settings = tmp_path / "p.cuedrop", {"model": "boosting", "base_rate": {"a": 0.5}}
    with Project.create(path, {"x": list(range(7, 47))}, ["a", "b"], **settings) as project:
        project.import_answers({"row": list(range(20)), "y": ["a", "b"] * 10}, label="y")
    terminal = {"stderr": subprocess.PIPE, "process_group": 0}
    with labelling(path, "--port", 0, **terminal) as (process, link):
        post(link, "ask")
        os.killpg(process.pid, number)
        # The worker holds this pipe too, so its end shows that both have gone.
        assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)


def test_the_advice_at_the_start_of_a_trial_can_be_followed(cli, tmp_path):
    (tmp_path / "lab.py").write_text("from cuedrop.learning.choosing.hiding import Rotate as Own")
    rows = [f"{n * 7 % 30},{n % 4},{'ab'[n % 2] if n < 8 else ''}" for n in range(30)]
    (tmp_path / "t.csv").write_text("\n".join(["x,y,truth", *rows]))
    start = "t.csv --classes a,b --truth truth --holdout 1 --port 0 --trial-answers 10 --trial"
    terminal = {"cwd": tmp_path, "stderr": subprocess.PIPE}
    with labelling(*start.split(), "none,lab:Own", **terminal) as (process, link):
        resume = next(line for line in process.stdout if "Resume later" in line)
        for label in "abab":
            post(link, "tell", id=post(link, "ask")["id"], label=label)
        process.terminate()
        assert "--base-rate" not in process.stderr.read()
    assert resume.endswith("cuedrop label t.cuedrop --plugin lab:Own\n")
    status = cli("status", tmp_path / "t.cuedrop").out
    assert "uncalibrated" in status
    assert "--base-rate" not in status


def test_a_mistake_leaves_no_project(cli, tmp_path):
    start = ["label", "sample:wdbc", "--project", tmp_path / "p.cuedrop", "--port", 0]
    for options, words in [
        ([], "--classes approve,decline"),
        (["--classes", "a,b", "--hiding", "rotat"], "Did you mean 'rotate'"),
        (["--classes", "a,b", "--base-rate", "a=30"], "between 0 and 1"),
        (["--classes", "a,b", "--truth", "diagnosis"], "Unknown class 'malignant'"),
    ]:
        outcome = cli(*start, *options)
        assert (outcome.code, words in outcome.err) == (2, True), outcome.err
    assert not list(tmp_path.iterdir())


def test_links_are_listed_and_revoked(cli, tmp_path):
    path = tmp_path / "p.cuedrop"
    with Project.create(path, {"x": [1, 2]}, ["a", "b"]) as project:
        token = cli("invite", path, "Ann").out.strip().partition("token=")[2]
        assert project.authenticate(token) == "Ann"
        cli("invite", path, "Ann", "--revoke")
        assert project.authenticate(token) is None
    assert cli("invite", path, "--list").out.split() == ["Ann", "no", "link", "0", "answered"]


def test_a_study_takes_its_consent_text_from_a_file(cli, tmp_path):
    text, project = tmp_path / "consent.txt", tmp_path / "study.cuedrop"
    options = ["sample:car-evaluation", "--classes", "buy,pass", "--project", project, "--port", 0]
    options += ["--consent", text, "--practice", 1, "--confidence"]
    for content, advice in [("Ça va?".encode("cp1252"), "UTF-8"), (b"x" * 20_001, "Shorten")]:
        text.write_bytes(content)
        assert advice in cli("label", *options).err
    text.write_bytes("We time you.\r\nÇa va?\r\n".encode("utf-8-sig"))
    with labelling(*options) as (_, link):
        session = post(link, "consent")
        assert (session["consent"], session["asks_confidence"]) == ("We time you.\nÇa va?", True)
        assert post(link, "ask")["practice"]


def test_the_interview_stays_as_it_was_last_switched(tmp_path):
    path = tmp_path / "p.cuedrop"
    Project.create(path, {"x": list(range(7, 47))}, ["a", "b"]).close()
    for flags, is_on in [(["--no-interview"], False), ([], False), (["--interview"], True)]:
        with labelling(path, "--port", 0, *flags), Project.open(path) as project:
            assert project.settings.interview == is_on
