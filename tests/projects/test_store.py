import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from cuedrop import CuedropError
from cuedrop.projects import Project, StorageError, StorageFullError
from cuedrop.projects.labelling.desk import Desk
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.storage import store
from cuedrop.projects.storage.schema import put_row

LABEL_FOR_EVER = """
import sys
from cuedrop.projects import Project
project = Project.open(sys.argv[1])
while True:
    card = project.ask(annotator="ann")
    project.tell(card, ["approve", "decline"][card.row % 2], annotator="ann")
    print(card.id, flush=True)
"""
DIE_IN_A_BACKUP = """
import os, sys
from cuedrop.projects import Project
from cuedrop.projects.storage import store
store.check_whole = lambda *_: os._exit(9)
Project.open(sys.argv[1]).backup(sys.argv[2])
"""


def pragma(project, statement):
    with project.workspace.store.connected() as connection:
        return connection.execute(f"PRAGMA {statement}").fetchone()[0]


def cp(source, target):
    """In another process, since closing the file in this one would drop SQLite's locks."""
    copying = "import shutil, sys; shutil.copyfile(*sys.argv[1:])"
    subprocess.run([sys.executable, "-c", copying, source, target], check=True)


def test_a_copy_of_an_open_project_holds_every_answer(start, label, tmp_path):
    project = start()
    label(project, 12)
    cp(project.path, tmp_path / "copy")
    with Project.open(tmp_path / "copy") as copy:
        assert copy.labels().equals(project.labels())


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved there")
def test_a_moved_project_holds_every_answer_and_takes_no_more_until_it_is_back(start, label):
    project = start()
    label(project, 12)
    card = project.ask(annotator="ann")
    moved = project.path.rename(project.path.with_name("moved.cuedrop"))
    with pytest.raises(StorageError, match="moved or deleted"):
        project.tell(card, "approve", annotator="ann")
    with Project.open(moved) as there:
        assert len(there.labels()) == 12
    moved.rename(project.path)
    project.tell(card, "approve", annotator="ann")
    assert len(project.labels()) == 13


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted there")
def test_a_backup_rescues_a_deleted_project(start, label, tmp_path):
    project = start()
    label(project, 5)
    project.path.unlink()
    with pytest.raises(StorageError, match="take a backup"):
        label(project, 1)
    project.backup(tmp_path / "rescued.cuedrop")
    with Project.open(tmp_path / "rescued.cuedrop") as rescued:
        assert len(rescued.labels()) == 5


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
@pytest.mark.parametrize("restore", [cp, Path.replace])
@pytest.mark.parametrize("answers_in_copy", [0, 4, 9])
def test_a_copy_put_over_an_open_project_is_never_written_to(
    start, label, tmp_path, restore, answers_in_copy
):
    project = start()
    label(project, 4)
    cp(project.path, copy := tmp_path / "copy.cuedrop")
    with Project.open(copy) as elsewhere:
        label(elsewhere, answers_in_copy, "bob")
        elsewhere.ask(annotator="bob")
    label(project, 4)
    card, restored = project.ask(annotator="ann"), copy.read_bytes()
    restore(copy, project.path)
    for _ in range(2):
        with pytest.raises(StorageError, match="replaced"):
            project.tell(card, "approve", annotator="ann")
        with pytest.raises(StorageError, match="replaced"):
            project.invite("cy")
    project.close()
    assert project.path.read_bytes() == restored
    with Project.open(project.path) as again:
        label(again, 1)
        assert len(again.labels()) == 5 + answers_in_copy


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced there")
@pytest.mark.parametrize("restore", [cp, Path.replace])
def test_a_copy_that_lands_within_a_transaction_is_not_written_to(
    start, label, tmp_path, monkeypatch, restore
):
    project = start()
    project.backup(copy := tmp_path / "copy.cuedrop")
    label(project, 40)
    card, restored, tell = project.ask(), copy.read_bytes(), Desk.tell
    monkeypatch.setattr(Desk, "tell", lambda *given: (tell(*given), restore(copy, project.path)))
    with pytest.raises(StorageError, match="replaced"):
        project.tell(card, "approve")
    project.close()
    assert project.path.read_bytes() == restored


def test_a_copy_that_only_goes_further_is_followed(start, label, tmp_path):
    project = start()
    label(project, 4)
    project.backup(copy := tmp_path / "copy.cuedrop")
    with Project.open(copy) as elsewhere:
        label(elsewhere, 3, "bob")
    cp(copy, project.path)
    label(project, 1)
    with Project.open(project.path) as again:
        assert again.labels()["annotator"].to_list() == ["ann"] * 4 + ["bob"] * 3 + ["ann"]


def test_the_file_from_before_an_upgrade_is_not_written_to(tmp_path):
    path = shutil.copy(Path(__file__).parent / "archive" / "format-2.cuedrop", tmp_path)
    with Project.open(path) as project:
        cp(f"{path}.format-2.bak", path)
        with pytest.raises(StorageError, match="replaced"):
            project.ask(annotator="new")


def test_the_worker_writes_nothing_to_a_restored_copy(start, label, tmp_path):
    project = start(model="boosting")
    project.backup(copy := tmp_path / "copy.cuedrop")
    project.in_background(Project.draw_lookups, 5)

    def restore_then_draw(there):
        shutil.copyfile(copy, there.path)
        there.draw_lookups(10)

    with pytest.raises(StorageError, match="replaced"):
        project.in_background(restore_then_draw)
    assert project.path.read_bytes() == copy.read_bytes()


@pytest.mark.parametrize(
    "harm",
    [
        lambda db: db.execute("UPDATE table_parts SET content = zeroblob(length(content))"),
        lambda db: db.execute("DELETE FROM table_parts WHERE part = 1"),
        lambda db: db.execute("UPDATE tokens SET annotator = 'eve'"),
        lambda db: db.executescript(
            "DROP TRIGGER log_is_not_updated; UPDATE log SET query = 7 WHERE position = 3"
        ),
        lambda db: put_row(db, "log", 5, "2026-01-01T00:00:00+00:00", "answered", 99, "{}"),
    ],
)
def test_no_backup_is_made_of_a_damaged_project(start, label, tmp_path, monkeypatch, harm):
    monkeypatch.setattr(store, "_PART_BYTES", 1000)
    project = start()
    label(project, 1)
    project.invite("ann")
    with closing(sqlite3.connect(project.path, isolation_level=None)) as connection:
        harm(connection)
    with pytest.raises(StorageError, match=r"loans\.cuedrop is damaged"):
        project.backup(tmp_path / "copy.cuedrop")
    assert list(tmp_path.iterdir()) == [project.path]


def test_a_backup_clears_away_the_draft_of_a_killed_one(start, tmp_path):
    project = start()
    subprocess.run(
        [sys.executable, "-c", DIE_IN_A_BACKUP, project.path, tmp_path / "a.cuedrop"], check=False
    )
    assert list(tmp_path.glob(".*/*"))
    project.backup(tmp_path / "b.cuedrop")
    assert {path.name for path in tmp_path.iterdir()} == {"loans.cuedrop", "b.cuedrop"}


def test_the_backup_command_copies_links_too_and_never_overwrites(start, label, cli, tmp_path):
    project = start()
    label(project, 5)
    token = project.invite("ann")
    assert cli("backup", project.path).code == 0
    (copy,) = tmp_path.glob("loans-*.cuedrop")
    with Project.open(copy) as opened:
        assert (len(opened.labels()), opened.authenticate(token)) == (5, "ann")
    assert "never overwritten" in cli("backup", project.path, copy).err


@pytest.mark.parametrize("statement", ["DELETE FROM log", "UPDATE log SET kind = 'noted'"])
def test_the_log_is_append_only(start, statement):
    with (
        closing(sqlite3.connect(start().path)) as connection,
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
    ):
        connection.execute(statement)


def test_a_full_disk_loses_nothing_and_changes_no_later_query(start, truth, label):
    project, twin = start("full"), start("twin")
    failures = 0
    for expected in label(twin, 40):
        pragma(project, f"max_page_count = {pragma(project, 'page_count')}")
        try:
            (card,) = label(project, 1)
        except StorageFullError:
            failures += 1
            with Project.open(project.path) as on_disk:
                assert on_disk.labels(every_query=True).equals(project.labels(every_query=True))
            pragma(project, "max_page_count = 1000000")
            (card,) = label(project, 1)
        assert card == expected
    assert failures > 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_after_a_failed_commit_memory_agrees_with_the_file(start, label):
    import resource

    project, twin = start("full"), start("twin")
    expected = label(twin, 6)
    label(project, 4)
    card = project.ask(annotator="ann")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        with pytest.raises(StorageError):
            project.tell(card, "approve", annotator="ann")
        with pytest.raises(StorageError):
            project.ask(annotator="bob")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert project.progress(annotator="ann").answered == 4
    assert label(project, 2) == expected[4:]


def test_an_answer_that_is_interrupted_can_be_given_again(start, monkeypatch):
    project = start()
    card = project.ask()
    monkeypatch.setattr(ProjectHistory, "_keep_seen", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        project.tell(card, "approve")
    monkeypatch.undo()
    project.tell(card, "approve")
    with Project.open(project.path) as again:
        assert again.card(card).label == "approve"


def test_a_killed_process_loses_no_acknowledged_answer(start):
    project = start(data={"income": list(range(5000, 0, -1)), "debt": [1, 2] * 2500})
    project.close()
    command = [sys.executable, "-c", LABEL_FOR_EVER, project.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as labeller:
        try:
            acknowledged = [int(labeller.stdout.readline()) for _ in range(20)]
            with Project.open(project.path) as beside:
                assert len(beside.labels()) >= 20
                assert beside.authenticate(beside.invite("bob")) == "bob"
                beside.tell(beside.ask(annotator="bob"), "approve", annotator="bob")
        finally:
            labeller.kill()
        acknowledged += map(int, labeller.stdout)
    with Project.open(project.path) as again:
        saved = again.labels()
    anns = saved.filter(annotator="ann")["query_id"].to_list()
    assert acknowledged in (anns, anns[:-1])
    assert saved["row"].n_unique() == len(saved) == len(anns) + 1


def test_a_table_of_many_parts_comes_back_whole(start, loans, monkeypatch):
    monkeypatch.setattr(store, "_PART_BYTES", 1000)
    assert start().table.to_polars().to_dict(as_series=False) == loans


def test_a_closed_project_says_so(start):
    project = start()
    project.close()
    with pytest.raises(CuedropError, match="closed"):
        project.ask()
