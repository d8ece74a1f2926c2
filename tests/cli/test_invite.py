import csv

import pytest

from cuedrop import Project
from cuedrop.cli import main


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "p.cuedrop", {"x": [1, 2, 3]}, ["no", "yes"]) as created:
        yield created


@pytest.fixture
def invite(project, tmp_path):
    def run(text):
        (people := tmp_path / "people.csv").write_text(text, "utf-8")
        with pytest.raises(SystemExit) as stopped:
            main(["invite", str(project.path), "--from", str(people)])
        return stopped.value.code

    return run


def test_everyone_in_a_table_gets_a_link_beside_their_other_columns(project, invite, tmp_path):
    assert invite("Name;site\n007;Leeds\nZoë\xa0Li;Graz\nNA;Oulu\n") == 0
    with (tmp_path / "people-links.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    holders = [project.authenticate(row["link"].rpartition("=")[2]) for row in rows]
    assert holders == ["007", "Zoë Li", "NA"]
    assert [(row["Name"], row["site"]) for row in rows[::2]] == [("007", "Leeds"), ("NA", "Oulu")]
    assert invite("name\nAnn\n") == 2  # The links above are not overwritten.


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nAnn\nBo\nann\n", "twice"),
        ("name\nAnn\nOwner\n", "owner's"),
        ("name,site\nAnn,Graz\n,Oulu\n", "cannot be a name"),
        ("Ann\nBo\n", "no column 'name'"),
    ],
)
def test_one_bad_name_invites_nobody(project, invite, tmp_path, capsys, text, message):
    assert invite(text) == 2
    assert message in capsys.readouterr().err
    assert not project.summary().people
    assert not (tmp_path / "people-links.csv").exists()
