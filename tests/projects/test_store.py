import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from cuedrop import CuedropError
from cuedrop.projects import Project, StorageError, StorageFullError, is_project
from cuedrop.projects.storage import store

LABEL_FOR_EVER = """
import sys
from cuedrop.projects import Project
project = Project.open(sys.argv[1])
while True:
    card = project.ask(annotator="ann")
    project.tell(card, ["approve", "decline"][card.row % 2], annotator="ann")
    print(card.id, flush=True)
"""


def pragma(project, statement):
    with project._store.connected() as connection:
        return connection.execute(f"PRAGMA {statement}").fetchone()[0]


def test_commits_are_fully_synced_through_a_write_ahead_log(start):
    project = start()
    assert (pragma(project, "journal_mode"), pragma(project, "synchronous")) == ("wal", 2)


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
    for expected in label(twin, 150):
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
    assert failures > 3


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


def test_looking_at_an_open_project_keeps_its_locks(start, label):
    project = start()
    label(project, 1)
    alias = project.path.with_name("alias")
    alias.symlink_to(project.path)
    assert is_project(alias)
    Project.open(project.path).close()
    visit = "import sqlite3,sys; c = sqlite3.connect(sys.argv[1]); c.execute('PRAGMA user_version')"
    subprocess.run([sys.executable, "-c", f"{visit}; c.close()", project.path], check=True)
    assert project.path.with_name("loans.cuedrop-wal").exists()


def test_a_table_of_many_parts_comes_back_whole(start, loans, monkeypatch):
    monkeypatch.setattr(store, "_PART_BYTES", 1000)
    assert start().table.to_polars().to_dict(as_series=False) == loans


def test_a_closed_project_says_so(start):
    project = start()
    project.close()
    with pytest.raises(CuedropError, match="closed"):
        project.ask()
