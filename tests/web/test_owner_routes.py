"""What the dashboard's routes take and refuse."""

import errno
import socket
from pathlib import Path

import polars as pl
import pytest
from starlette.requests import ClientDisconnect

from cuedrop import Project
from cuedrop.web.app import MAX_BODY_BYTES
from cuedrop.web.refusals import HANDLERS, refusal_for
from cuedrop.web.routes.owner.uploads import MAX_UPLOAD_BYTES

TABLE = {"ref": [f"A{n}" for n in range(40)], "x": [n % 10 for n in range(40)]}


@pytest.fixture
def served(serve):
    return serve(TABLE, id_column="ref")


def test_only_an_upload_may_be_larger_than_other_requests(served):
    owner = served.client("owner")
    rows = "\n".join(["ref,x", *(f"{'B' * 40}{n},{n % 10}" for n in range(4000))])
    assert len(rows) > MAX_BODY_BYTES
    added = owner.post("/api/owner/rows?name=../more.csv", content=rows)
    assert added.json() == {"message": "New rows: 4,000.", "warnings": []}
    assert owner.post("/api/owner/invite", json={"name": rows}).status_code == 413


def test_an_upload_past_its_limit_is_refused_before_it_is_sent(served):
    address = served.client().base_url
    head = (
        f"POST /api/owner/rows?name=a.csv HTTP/1.1\r\nHost: {address.host}:{address.port}\r\n"
        f"Authorization: Bearer {served.token('owner')}\r\n"
        f"Content-Length: {MAX_UPLOAD_BYTES + 1}\r\n\r\n"
    )
    with socket.create_connection((address.host, address.port), timeout=30) as connection:
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    ("route", "options", "content", "words"),
    [
        ("rows", {"name": "week.csv"}, "", "week.csv"),
        ("rows", {}, "ref,y\nB1,2", "'x'"),
        ("columns", {"name": "a.xlsx"}, "PK\x03\x04 broken", "a.xlsx"),
        ("outcomes", {"label": "o"}, "ref,o\nA1,yes", "'yes'"),
        ("outcomes", {"label": "o"}, "ref,o\nA1,yes", "write the class in its place."),
        ("outcomes", {"label": "o"}, "ref,x,o\nA1,7,approve", "rows by “id alone”."),
        ("rows", {}, "ref,x\n" + "\n".join(f"a-{n},{n % 10}" for n in range(40)), "“new cases”."),
        ("outcomes", {"label": "o", "mapping": "{"}, "ref,o\nA1,yes", "mapping"),
        ("outcomes", {"label": "o", "mapping": "[1]"}, "ref,o\nA1,yes", "mapping"),
    ],
)
def test_a_faulty_upload_is_refused_in_words(served, route, options, content, words):
    reply = served.client("owner").post(
        f"/api/owner/{route}", params={"name": "a.csv"} | options, content=content
    )
    assert (reply.status_code, served.project.summary().rows) == (422, 40)
    assert words in reply.json()["detail"]
    assert "cuedrop-" not in reply.json()["detail"]


def test_one_assumption_is_set_and_the_other_stays(served):
    owner = served.client("owner")
    owner.post("/api/owner/settings", json={"costs": {"decline": 5}})
    found = owner.post("/api/owner/settings", json={"base_rate": {"decline": [0.1, 0.2]}}).json()
    assert (found["costs"], found["base_rate"]) == ({"decline": 5}, {"decline": [0.1, 0.2]})
    for body in ({"costs": {"decline": -1}}, {"base_rate": {"maybe": 0.1}}, {"hiding": "none"}):
        assert owner.post("/api/owner/settings", json=body).status_code == 422


def test_every_kind_of_download_comes(served, tmp_path):
    project, owner = served.project, served.client("owner")
    said = ["approve" if x > 4 else "decline" for x in TABLE["x"]]
    project.add_outcomes({"ref": TABLE["ref"][:20], "o": said[:20]}, label="o")
    project.import_answers({"ref": TABLE["ref"][20:], "o": said[20:]}, label="o")
    headings = {"predictions": "split", "consensus": "ruling", "training": "weight", "curve": "auc"}
    for part, heading in headings.items():
        assert heading in owner.get(f"/api/owner/export/{part}.csv").text.splitlines()[0]
    (copy := tmp_path / "copy.cuedrop").write_bytes(
        owner.get("/api/owner/export/backup.cuedrop").content
    )
    with Project.open(copy) as restored:
        assert restored.summary() == project.summary()


def test_only_rows_that_were_listed_or_exist_are_given_again(served):
    owner = served.client("owner")
    unlisted = owner.post("/api/owner/lookups/csv", json={"kind": "random", "rows": [3]})
    assert "Row 3 was never listed" in unlisted.json()["detail"]
    assert "no row 40" in owner.get("/api/owner/review?row=1&row=40").json()["detail"]


def test_every_workbook_keeps_ids_and_classes_that_end_in_a_zero(serve, cli, tmp_path):
    refs = [f"1.{n}" for n in range(1, 41)]
    served = serve(TABLE | {"ref": refs}, ["2.1", "2.10"], id_column="ref", holdout=1)
    served.project.import_answers({"ref": ["1.10"], "3.50": ["2.10"]}, label="3.50")
    owner = served.client("owner")
    labels = pl.read_excel(owner.get("/api/owner/export/labels.xlsx").content)
    assert labels.select("ref", "annotator", "label").rows() == [("1.10", "3.50", "2.10")]
    listed = owner.post("/api/owner/lookups/xlsx", json={"kind": "random", "count": 40}).content
    cli("outcomes", served.project.path, "--draw", 40, "--out", tmp_path / "rows.xlsx")
    for workbook in (listed, tmp_path / "rows.xlsx"):
        assert set(pl.read_excel(workbook)["ref"]) == set(refs)


def test_an_upload_that_cannot_be_kept_says_so(served, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    client = served.client("owner")
    monkeypatch.setattr(Path, "open", full)
    reply = client.post("/api/owner/rows?name=a.csv", content="ref,x\nB1,2")
    assert (reply.status_code, reply.json()["code"]) == (507, "disk-full")


def test_an_upload_that_is_broken_off_is_no_failure_of_the_server():
    assert refusal_for(ClientDisconnect()).status == 400
    assert ClientDisconnect in HANDLERS
