import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from cuedrop import read_table
from cuedrop.projects import is_project
from cuedrop.tables.files.sqlite_uri import sqlite_uri


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (PureWindowsPath(r"\\nas\team\my loans.db"), "file:////nas/team/my%20loans.db?mode=ro"),
        (PureWindowsPath(r"C:\Users\é.db"), "file:///C:/Users/%C3%A9.db?mode=ro"),
        (PurePosixPath("/data/50%?#.db"), "file:///data/50%25%3F%23.db?mode=ro"),
    ],
)
def test_an_address_names_no_host(path, expected):
    assert sqlite_uri(path, "mode=ro") == expected


def test_files_on_a_share_open(tmp_path, monkeypatch):
    (tmp_path / "loans.csv").write_text("pay,age\n1,2\n3,4\n")
    with closing(sqlite3.connect(tmp_path / "bank.db")) as connection:
        connection.execute("CREATE TABLE loans AS SELECT 7 AS pay")
    with monkeypatch.context() as patch:
        # To Windows //tmp/folder is a share, and to this system it is /tmp/folder.
        patch.setattr(Path, "resolve", lambda path: PureWindowsPath(f"/{path}"))
        assert not is_project(tmp_path / "loans.csv")
        assert read_table(tmp_path / "bank.db", query="SELECT * FROM loans")["pay"].text(0) == "7"
