import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cuedrop import CuedropError, Dropout
from cuedrop.projects import Project, StorageError, is_project
from cuedrop.projects.storage import connections, file_format
from cuedrop.projects.storage.schema import put_row

ARCHIVE = Path(__file__).parent / "archive"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        return [connection.execute(line).fetchall() for line in script.split(";")][-1]


@pytest.fixture
def closed(start, label):
    with start() as project:
        label(project, 5)
    return project.path


def test_a_closed_project_is_one_file_that_can_be_moved(closed, tmp_path):
    assert list(tmp_path.iterdir()) == [closed]
    with Project.open(closed.rename(tmp_path / "what? #1 100%.db")) as moved:
        assert len(moved.labels()) == 5


def test_starting_again_never_overwrites(closed, start, tmp_path):
    before = contents(tmp_path)
    with pytest.raises(CuedropError, match="never overwritten"):
        start()
    assert contents(tmp_path) == before


def test_a_log_left_by_another_project_is_not_adopted(start, tmp_path):
    (tmp_path / "loans.cuedrop-wal").write_bytes(b"answers")
    with pytest.raises(CuedropError, match="move this file with it"):
        start()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("a,b\n1,2\n" * 50), "not a cuedrop project"),
        (lambda path: path.write_text(""), "not a cuedrop project"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a cuedrop project"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "upgrade cuedrop"),
        (lambda path: path.unlink(), "no project at"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_untouched(closed, tmp_path, make, message):
    make(closed)
    before = contents(tmp_path)
    with pytest.raises(CuedropError, match=message):
        Project.open(closed)
    assert contents(tmp_path) == before


def test_a_truncated_file_is_called_damaged(closed):
    os.truncate(closed, closed.stat().st_size // 2)
    with pytest.raises(StorageError, match="damaged"):
        Project.open(closed)


def test_a_log_that_breaks_the_rules_is_called_damaged(closed):
    with closing(sqlite3.connect(closed)) as connection, connection:
        [(last, at)] = connection.execute("SELECT max(position), at FROM log")
        put_row(connection, "log", last + 1, at, "skipped", 1, "{}")
    with pytest.raises(StorageError, match="damaged"):
        Project.open(closed)


def everything(path, token):
    with Project.open(path) as project:
        labels, table = project.labels(every_query=True).rows(), project.table.written().rows()
        people = [(person.name, person.has_link) for person in project.summary().people]
        return labels, table, people, project.settings, project.id, project.authenticate(token)


def test_a_flipped_bit_changes_nothing_or_is_called_damage(closed, tmp_path):
    with Project.open(closed) as project:
        token = project.invite("ann")
    whole, expected, rng = closed.read_bytes(), everything(closed, token), random.Random(0)
    in_use = [place for place, byte in enumerate(whole) if byte]
    refusals = []
    for place in rng.sample(in_use, 150) + rng.sample(range(4096), 50):
        flipped = bytearray(whole)
        flipped[place] ^= 1 << rng.randrange(8)
        closed.write_bytes(flipped)
        try:
            assert everything(closed, token) == expected
        except CuedropError as error:
            refusals.append(str(error))
    assert len(refusals) > 100
    assert all("damaged" in refusal for refusal in refusals)


@pytest.mark.parametrize("is_writable", [True, False])
@pytest.mark.parametrize(
    ("version", "whole", "garbled"),
    [
        (1, b'"row":', b'"rov":'),
        (1, b'"label":', b'"lbbel":'),
        (1, b'"label":"approve"', b'"label":"apprkve"'),
        (1, b'"hidden":["age"', b'"hidden":["agz"'),
        (1, b'"classes":', b'"clesses":'),
        (1, b"answered", b"answerad"),
        (1, b"PAR1", b"PAR2"),
        (1, b"cells_1", b"cellz_1"),
        (2, b'"label":"approve"', b'"label":"decline"'),
    ],
)
def test_a_damaged_old_file_is_refused_untouched(
    tmp_path, monkeypatch, version, whole, garbled, is_writable
):
    stored = (ARCHIVE / f"format-{version}.cuedrop").read_bytes()
    assert whole in stored
    (path := tmp_path / "old.cuedrop").write_bytes(stored.replace(whole, garbled))
    before = contents(tmp_path)
    monkeypatch.setattr(os, "access", lambda *_: is_writable)
    with pytest.raises(StorageError, match=r"old\.cuedrop is damaged"):
        Project.open(path)
    assert contents(tmp_path) == before


def test_an_old_file_that_may_not_be_written_is_read_and_left_alone(tmp_path, monkeypatch):
    path = shutil.copy(ARCHIVE / "format-1.cuedrop", tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr(os, "access", lambda *_: False)
    with Project.open(path) as project:
        assert len(project.labels()) == 5
        with pytest.raises(StorageError, match="writable"):
            project.invite("fay")
    assert contents(tmp_path) == before


def test_a_project_is_told_from_a_table(closed, tmp_path):
    (tmp_path / "loans.csv").write_text("a,b\n1,2\n")
    shutil.copy(closed, tmp_path / "renamed")
    names = ["loans.cuedrop", "renamed", "new.cuedrop", "loans.csv", "absent.csv", ".", "a.db"]
    run_sql(tmp_path / "a.db", "CREATE TABLE loans (x)")
    assert [is_project(tmp_path / name) for name in names] == [True] * 3 + [False] * 4


@pytest.fixture
def next_format(monkeypatch):
    def release(migration):
        monkeypatch.setitem(file_format.MIGRATIONS, file_format.VERSION, migration)
        monkeypatch.setattr(file_format, "VERSION", file_format.VERSION + 1)

    return release


def test_an_upgrade_keeps_the_answers_and_the_old_file(closed, next_format):
    version = file_format.VERSION
    next_format(lambda connection: connection.execute("CREATE TABLE added (x)"))
    with Project.open(closed) as project:
        assert len(project.labels()) == 5
    assert run_sql(closed, "SELECT * FROM added; PRAGMA user_version") == [(version + 1,)]
    assert run_sql(f"{closed}.format-{version}.bak", "PRAGMA user_version") == [(version,)]


def test_a_failed_upgrade_leaves_the_file_as_it_was(closed, next_format, tmp_path):
    def fail_halfway(connection):
        connection.execute("DROP TABLE tokens")
        connection.execute("DROP TABLE absent")

    before = contents(tmp_path)
    next_format(fail_halfway)
    with pytest.raises(StorageError):
        Project.open(closed)
    assert contents(tmp_path) == before


def test_a_file_in_use_is_not_upgraded(closed, next_format, monkeypatch):
    monkeypatch.setattr(connections, "_LOCK_SECONDS", 0.01)
    with Project.open(closed) as project, project.workspace.store.writing():
        next_format(lambda connection: None)
        with pytest.raises(StorageError, match="Another program"):
            Project.open(closed)


def test_every_format_has_an_archived_file():
    names = {f"format-{version}.cuedrop" for version in range(1, file_format.VERSION + 1)}
    assert {path.name for path in ARCHIVE.glob("*.cuedrop")} == names


def test_a_file_of_format_1_opens_and_goes_on(tmp_path):
    """The archived file holds every kind of event. It must never be made anew."""
    with Project.open(shutil.copy(ARCHIVE / "format-1.cuedrop", tmp_path)) as project:
        settings = project.settings
        assert (settings.hiding, settings.budget) == (Dropout(angle=22.5), 50)
        assert (settings.never_show, settings.guide.units) == (("age",), {"income": "€"})
        assert [project.table[name].text(0) for name in ("ref", "income")] == ["000", "10,000"]
        queries = project.labels(every_query=True)
        assert queries.select("annotator", "status", "label", "origin").rows() == [
            ("ann", "answered", "decline", "direct"),
            ("ann", "answered", "approve", "direct"),
            ("ann", "skipped", None, "direct"),
            ("bob", "released", None, "direct"),
            ("ann", "pending", None, "direct"),
            ("cy", "answered", "approve", "import"),
            ("dee", "answered", "approve", "queue"),
            ("eli", "answered", "decline", "queue"),
        ]
        assert queries["note"][0] == "<b>naïve</b>"
        assert queries["revealed"].to_list() == [True] + [False] * 7
        assert [text.count("label") for text in queries["revisions"][:3]] == [1, 1, 0]
        assert (project.summary().taught, project.summary().held_out) == (6, 6)
        assert project.authenticate("ann" * 14) == "ann"
        assert project.authenticate("bob" * 14) is None
        assert project.tell(project.ask(annotator="ann"), "approve", annotator="ann").id == 5
        assert project.ask(annotator="ann").id == 9
        assert len(project.predictions()) == 40


def test_a_file_of_format_2_opens_and_goes_on(tmp_path):
    """The archived file holds every kind of event, and a finished trial. Never make it anew."""
    with Project.open(shutil.copy(ARCHIVE / "format-2.cuedrop", tmp_path)) as project:
        settings = project.settings
        assert (settings.costs, settings.base_rate) == ({"decline": 5}, {"decline": (0.2, 0.4)})
        assert (settings.protected, settings.trial) == (("sex",), ("none", "rotate"))
        assert (len(project.table), project.table["home"].text(40)) == (50, "boat")
        queries = project.labels(every_query=True)
        assert queries["origin"][0] == "practice"
        assert sorted(queries["arm"][1:21]) == ["none"] * 10 + ["rotate"] * 10
        assert (queries["note"][1], queries["confidence"][2]) == ("<b>naïve</b>", 4)
        assert queries[21:].select("annotator", "status", "label", "origin").rows() == [
            ("ann", "answered", "approve", "direct"),
            ("ann", "skipped", None, "direct"),
            ("bob", "released", None, "direct"),
            ("ann", "pending", None, "direct"),
            ("cy", "answered", "approve", "import"),
            ("dee", "answered", "approve", "queue"),
            ("eli", "answered", "decline", "queue"),
            ("owner", "answered", "decline", "ruling"),
        ]
        assert (project.summary().taught, project.summary().held_out) == (8, 6)
        assert [project.authenticate(name * 14) for name in ("ann", "bob")] == ["ann", None]
        assert project.trial().verdict != "running"
        assert project.tell(project.ask(annotator="ann"), "approve", annotator="ann").id == 24
        assert project.ask(annotator="ann").id == 29
        assert len(project.predictions()) == 50


def test_a_file_of_format_3_opens_and_goes_on(tmp_path):
    """The archived file has ordered classes, a list and a text."""
    with Project.open(shutil.copy(ARCHIVE / "format-3.cuedrop", tmp_path)) as project:
        assert project.settings.ordered
        assert [column.kind for column in project.table.columns] == ["number", "list", "text"]
        assert set(project.table["signs"].spec.words) == {"cough", "fever", "rash"}
        assert project.tell(project.ask(), "mid").id == 10
        assert len(project.predictions()) == 42


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_project_has_no_interview_until_it_is_switched_on(tmp_path, version):
    path = shutil.copy(ARCHIVE / f"format-{version}.cuedrop", tmp_path)
    with Project.open(path) as project:
        assert (project.settings.interview, project.interviews.is_due("new")) == (False, False)
        project.configure(interview=True)
        project.state_cues({"decline": {"income": "low"}}, "fay")
    with Project.open(path) as project:
        assert [project.interviews.is_due(name) for name in ("new", "ann", "fay")] == [
            True,
            False,
            False,
        ]
        assert project.statements == {"fay": {"decline": {"income": "low"}}}


def test_a_stored_project_keeps_the_kinds_that_its_columns_had(tmp_path):
    """Format 2 read a list as a category, and no words of a text."""
    with Project.open(shutil.copy(ARCHIVE / "words" / "format-2.cuedrop", tmp_path)) as project:
        project.add_rows({"pulse": [99], "signs": ["rash"], "note": ["Seen at home on day 99."]})
        kinds = [(column.kind, column.is_attribute) for column in project.table.columns]
        assert kinds == [("number", True), ("category", True), ("text", False)]


def test_what_came_into_an_older_project_can_be_withdrawn(tmp_path):
    with Project.open(shutil.copy(ARCHIVE / "format-2.cuedrop", tmp_path)) as project:
        listed = project.batches().select("kind", "lines").rows()
        assert listed == [("rows", 10), ("opinions", 1), ("outcomes", 2)]
        assert project.withdraw(3).outcomes == 2
        assert (project.summary().taught, project.summary().held_out) == (6, 6)
        assert (project.withdraw(2).answers, project.withdraw(1).rows) == (1, 10)
