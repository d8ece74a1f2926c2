"""`cuedrop cues`, and `status` with a statement but no answers."""

from datetime import date, timedelta

import pytest

from cuedrop import Project

TOML = """\
[Decline]
income = { below = 30 }
home = ["Rent"]

[approve]
"opened on" = { below = 2024-02-01 }
"""


@pytest.fixture
def project(tmp_path):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(60)]
    table = {"income": list(range(10, 70)), "home": ["own", "rent"] * 30, "opened on": days}
    Project.create(tmp_path / "loans.cuedrop", table, ["approve", "decline"]).close()
    return tmp_path / "loans.cuedrop"


def test_a_file_from_notepad_is_stated_and_read_back(cli, project, tmp_path):
    (tmp_path / "kim.toml").write_text(TOML, "utf-8-sig", newline="\r\n")
    first, again = (
        cli("cues", project, tmp_path / "kim.toml", "--annotator", name) for name in ("Kim", "kim")
    )
    assert first.out.splitlines() == [
        "Kim says:",
        "  decline, if income is below 30",
        "  decline, if home is rent",
        "  approve, if opened on is before 2024-02-01",
    ]
    assert (first.err, again.err, again.out) == (
        "Note: Kim is new to this project.\n",
        "",
        first.out,
    )
    status = cli("status", project).out
    assert "the model rests on the stated cues alone" in status
    assert ["Kim", "3", "0", "0", "0", "-"] in [line.split() for line in status.splitlines()]


def test_a_class_with_nothing_under_it_withdraws_a_statement(cli, project, tmp_path):
    for text in (TOML, "[decline]"):
        (tmp_path / "kim.toml").write_text(text)
        outcome = cli("cues", project, tmp_path / "kim.toml", "--annotator", "Kim")
    assert outcome.out == "Kim names no cues.\n"
    assert "There is no model yet" in cli("status", project).out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"\n", "is empty"),
        (b"[decline]\nincome = low", "line 2"),
        (b'income = "low"', "'income' is under no class"),
        (b'[refuse]\nincome = "low"', "Choose from: approve, decline"),
        (b'[decline]\nincom = "low"', "Did you mean 'income'?"),
        (b'[decline]\nincome = "small"', "'high', 'low', 'extreme', 'missing'"),
        (b'[decline]\nhome = ["boat"]', "Choose from: own, rent"),
        (TOML.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_an_error_names_the_file_and_the_mend(cli, project, tmp_path, content, message):
    file = tmp_path / "kim.toml"
    if content:
        file.write_bytes(content)
    outcome = cli("cues", project, file, "--annotator", "Kim")
    assert (outcome.code, str(file) in outcome.err, message in outcome.err) == (2, True, True)
    with Project.open(project) as opened:
        assert opened.statements == {}
