import shutil

from cuedrop import Project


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
