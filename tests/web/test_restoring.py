import shutil

import pytest
from playwright.sync_api import expect

from cuedrop import Project
from cuedrop.projects import NotYoursError
from cuedrop.web import Server
from tests.web.driving import all_saved, on_bad_network, press, set_network, values, visit


def test_the_server_confirms_no_answer_once_a_backup_is_copied_over_its_file(serve, tmp_path):
    served = serve()
    project, ann = served.project, served.client("ann")
    project.tell(project.ask(), "approve")
    project.backup(copy := tmp_path / "copy.cuedrop")
    held = project.ask(annotator="ann")
    shutil.copyfile(copy, project.path)
    reply = ann.post("/api/tell", json={"id": held.id, "label": "decline"})
    assert (reply.status_code, reply.json()["code"]) == (503, "storage")
    with Project.open(project.path) as restored:
        assert restored.labels()["label"].to_list() == ["approve"]


def test_a_waiting_answer_does_not_land_on_the_row_that_has_its_id_after_a_restore(
    serve, page, tmp_path
):
    served = serve(hiding="none")
    link, port = served.link("Ann"), served.server.site.port
    served.project.backup(copy := tmp_path / "copy.cuedrop")
    set_network(visit(on_bad_network(page), link), down=["tell"])
    lost = served.project.ask(annotator="Ann")
    press(page, "1")
    served.server.close()
    with Project.open(copy) as restored, Server(port=port) as server:
        restored.add_outcomes({"row": [lost.row], "truth": ["approve"]}, label="truth")
        other = restored.ask(annotator="Ann")
        assert other.id == lost.id
        with pytest.raises(NotYoursError):
            restored.tell(lost, "approve", annotator="Ann")
        server.start(restored)
        set_network(page)
        all_saved(page)
        assert restored.labels().is_empty()
        expect(page.get_by_role("alert")).to_contain_text("may have restored a backup")
        expect(page.get_by_role("alert").get_by_role("button")).to_have_text(["Dismiss"])
        assert values(page) == list(other.display.values())
        press(page, "2")
        assert restored.labels()["row", "label"].rows() == [(other.row, "decline")]
