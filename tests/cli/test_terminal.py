"""Whatever a command prints, it holds no password and no control character."""

import json
import sys

import pytest

from cuedrop import Project
from cuedrop.cli.terminal import guarded_output, plain_console

TITLE = "a\x1b]0;title\x07\x9b2J\u202e"
SHOWN = r"a\u001b]0;title\u0007\u009b2J\u202e"


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ann:hunter@db.invalid/bank",
        "POSTGRES+psycopg://ann:hunter//'\\@hunter@db.invalid/bank",
        "postgresql://db.invalid/bank?user=ann@corp&password=hunter",
        "host=db.invalid password = 'hunter two'",
    ],
)
@pytest.mark.parametrize(
    "line",
    [
        "{}",
        "inspect loans.csv {}",
        "inspect loans.csv --encoding={}",
        "inspect loans.csv --dates {}",
        "status {}",
        "predict {} loans.csv --out scored.csv",
    ],
)
def test_an_address_in_the_wrong_place_is_quoted_without_its_password(
    cli, address, line, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loans.csv").write_text("pay,day\n1,01/02/2024\n")
    outcome = cli(*(word.format(address) for word in line.split()))
    assert (outcome.code, "db.invalid" in outcome.err) == (2, True)
    assert "hunter" not in outcome.out + outcome.err


def test_warnings_errors_and_usage_errors_spell_out_control_characters(cli, tmp_path):
    rows = {"pay": range(40), "home": [TITLE, "own"] * 20}
    Project.create(project := tmp_path / "a.cuedrop", rows, ["no", "yes"]).close()
    (tmp_path / "new.csv").write_text("pay,home\n1,boat\n2,boat\n3,boat\n")
    for arguments in [("add", project, tmp_path / "new.csv"), ("status", TITLE)]:
        assert SHOWN in cli(*arguments).err
    assert cli("status", project, TITLE).err.replace("\n", "").isprintable()


def test_json_keeps_its_meaning(capsys):
    with guarded_output([]):
        print(json.dumps([TITLE], ensure_ascii=False))
        print("one\ttwo\r\nthree\rfour", file=sys.stderr)
    out, err = capsys.readouterr()
    assert (out.isascii(), json.loads(out)) == (True, [TITLE])
    assert err == "one\ttwo\r\nthree\\u000dfour\n"


def test_a_console_sends_its_own_codes_and_no_others(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with guarded_output([]):
        plain_console().print("a\x1b[2Jb", style="bold")
    assert capsys.readouterr().out == "\x1b[1ma\\u001b[2Jb\x1b[0m\n"
