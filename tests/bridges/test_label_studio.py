import json
import random
import shutil
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from cuedrop import CuedropError
from cuedrop.bridges import LabelStudioBridge, OutageError
from cuedrop.bridges.label_studio import bridge as bridging
from cuedrop.projects import Guide, NotYoursError, Project

TABLE = {
    "ref": [f"{row:03}" for row in range(80)],
    "income": [row * 37 % 80 for row in range(80)],
    "debt": [row * 11 % 13 for row in range(80)],
    "age": [None] * 40 + list(range(20, 60)),
}


@pytest.fixture
def project(tmp_path):
    with Project.create(tmp_path / "a.cuedrop", TABLE, ["yes", "no"], hiding="rotate") as project:
        yield project


@pytest.fixture
def sync(project, studio):
    """One round by a bridge that has only just started."""

    def run(project=project, queue=4):
        with LabelStudioBridge(project, studio.url, studio.token, queue=queue) as bridge:
            return bridge.sync()

    return run


def answers(project):
    return project.labels().select("query_id", "annotator", "label").rows()


def test_a_few_masked_rows_are_queued_once(project, studio, sync):
    project.configure(guide=Guide(units={"income": "€"}))
    studio.projects += [{"id": -n, "title": "Another", "description": None} for n in range(7)]
    assert sync(queue=20) == sync(queue=20)
    assert (len(studio.projects), len(studio.tasks)) == (8, 20)
    queries = project.labels(every_query=True).to_dicts()
    for query, task in zip(queries, studio.tasks.values(), strict=True):
        cells = {name: TABLE[name][query["row"]] for name in json.loads(query["shown"])}
        assert task["data"]["fields"] == {
            name: "(missing)" if cell is None else f"{cell}{' €' * (name == 'income')}"
            for name, cell in cells.items()
        }
    assert any(query["hidden"] != "[]" for query in queries)


def test_answers_notes_disagreements_and_skips_come_in_once(project, studio, sync):
    sync()
    first, second, third, _ = studio.open_tasks()
    studio.annotate(first, 2, "yes")
    studio.annotate(first, 2, "yes")
    studio.annotate(first, 3, "no")
    studio.annotate(second, 2, "no", note="Short job history")
    studio.annotate(third, 2, None)
    sync()
    before = project.labels(every_query=True)
    assert (sync().answers, len(studio.open_tasks())) == (3, 4)
    assert project.labels(every_query=True).equals(before)
    two, three = "2@example.org", "3@example.org"
    assert answers(project) == [(1, two, "yes"), (2, two, "no"), (5, three, "no")]
    assert before.select("seconds", "note").row(1) == (2.5, "Short job history")
    assert before["status"][2] == "skipped"
    assert project.summary().agreement.same_mask_pairs == 1
    studio.annotate(third, 9, "yes")
    sync()
    assert (3, "Label Studio user 9", "yes") in answers(project)


def test_an_answer_that_is_changed_or_deleted_there_is_here_too(project, studio, sync):
    sync()
    task = studio.open_tasks()[0]
    annotation = studio.annotate(task, 2, "yes")
    sync()
    annotation["result"][0]["value"]["choices"] = ["no"]
    sync()
    assert answers(project) == [(1, "2@example.org", "no")]
    task["annotations"].clear()
    assert sync().answers == 0
    query = project.labels(every_query=True).row(0, named=True)
    assert query["status"] == "pending"
    assert [revision["label"] for revision in json.loads(query["revisions"])] == ["yes", "no"]


def test_an_edit_is_the_editors_unless_it_leaves_the_label(project, studio, sync):
    sync()
    changed, kept = (studio.annotate(task, 2, "yes") for task in studio.open_tasks()[:2])
    sync()
    studio.edit(changed, 3, "no")
    studio.edit(kept, 3, "yes")
    expected = [(1, "3@example.org", "no"), (2, "2@example.org", "yes")]
    assert (sync().answers, answers(project)) == (2, expected)
    assert json.loads(project.labels()["revisions"][0])[0]["label"] == "yes"
    studio.delete_account(3)
    assert (sync().answers, answers(project)) == (2, expected)


def test_saved_answers_keep_their_names_when_the_accounts_are_deleted(project, studio, sync):
    sync()
    task = studio.open_tasks()[0]
    for user, choice in [(2, "yes"), (2, "yes"), (3, "no"), (4, "yes")]:
        studio.annotate(task, user, choice)
    sync()
    before = project.labels(every_query=True)
    for user in (2, 3, 4):
        studio.delete_account(user)
        assert sync().answers == 3
        assert project.labels(every_query=True).equals(before)


@pytest.mark.parametrize("leave", ["delete_account", "remove_member"])
def test_people_who_left_before_their_answers_came_in_stay_apart(project, studio, sync, leave):
    sync()
    task = studio.open_tasks()[0]
    studio.annotate(task, 4, "yes")
    sync()
    for user in (2, 3):
        studio.annotate(task, user, "yes")
    for user in (2, 3, 4):
        getattr(studio, leave)(user)
    assert (sync().answers, sync().answers) == (3, 3)
    assert project.labels()["annotator"].n_unique() == 3


def test_a_deleted_task_takes_its_answers_with_it(project, studio, sync, caplog):
    sync()
    first, second, *_ = studio.open_tasks()
    for task, user in [(first, 2), (first, 3), (second, 2)]:
        studio.annotate(task, user, "yes")
    sync()
    del studio.tasks[first["id"]]
    assert (sync().answers, len(studio.open_tasks())) == (1, 4)
    assert answers(project) == [(2, "2@example.org", "yes")]
    assert "their tasks were deleted: 2" in caplog.text


@pytest.mark.parametrize("deletes_the_project", [False, True])
def test_starting_afresh_there_loses_no_answer(project, studio, sync, deletes_the_project):
    sync()
    studio.annotate(studio.open_tasks()[0], 2, "yes")
    sync()
    studio.tasks.clear()
    if deletes_the_project:
        studio.projects.clear()
    assert (sync().answers, sync().answers, len(studio.open_tasks())) == (1, 1, 4)


@pytest.mark.parametrize("setting", ["IGNORE_SKIPPED", "REQUEUE_FOR_OTHERS"])
def test_a_skipped_task_is_offered_to_nobody_else(project, studio, sync, setting):
    project.configure(budget=3)
    sync()
    assert studio.projects[0]["skip_queue"] == "IGNORE_SKIPPED"
    studio.projects[0]["skip_queue"] = setting
    studio.annotate(studio.next_task(2), 2, None)
    sync()
    while task := studio.next_task(3):
        studio.annotate(task, 3, "yes")
    assert sync().answers == 3


def test_queued_rows_make_way_for_second_opinions_in_the_budget(project, studio, sync):
    project.configure(budget=3)
    sync()
    task = studio.open_tasks()[0]
    for user in (2, 3):
        studio.annotate(task, user, "yes")
    assert (sync().queued, len(studio.open_tasks())) == (1, 1)


def test_tasks_that_were_opened_and_left_stall_neither_the_middle_nor_the_end(
    project, studio, sync
):
    project.configure(budget=6)
    sync(queue=2)
    left_open = [studio.next_task(user)["id"] for user in (3, 4)]
    assert studio.next_task(2) is None
    studio.pass_minutes(31)
    sync(queue=2)
    assert set(left_open) < set(studio.tasks)  # A late answer would still be taken.
    while task := studio.next_task(2):
        studio.annotate(task, 2, "yes")
        standing = sync(queue=2)
    assert (standing.answers, standing.queued, len(studio.tasks)) == (6, 0, 6)


def test_a_sweep_reads_one_page_between_refills(project, studio, sync, monkeypatch):
    monkeypatch.setattr(bridging, "_SWEEP_SECONDS", 0)
    sync(queue=12)
    given = [studio.annotate(task, 2, "yes") for task in studio.open_tasks()]
    with LabelStudioBridge(project, studio.url, studio.token, queue=2) as bridge:
        rounds = bridge.watch(interval=0)
        next(rounds)
        studio.edit(given[-1], 2, "no")
        for _ in range(6):
            studio.requests.clear()
            next(rounds)
            assert studio.requests.count(("GET", "/api/tasks/")) == 1
        assert answers(project)[-1][2] == "no"
        del studio.tasks[min(studio.tasks)]
        assert [next(rounds).answers for _ in range(10)][-1] == 11


def test_switched_off_tokens_are_explained(studio, sync):
    studio.tokens_enabled = False
    with pytest.raises(CuedropError, match="Enable them under Organization"):
        sync()


def test_a_label_outside_the_classes_is_reported_and_not_learned(studio, sync, caplog):
    sync()
    studio.annotate(studio.open_tasks()[0], 2, "maybe")
    assert (sync().answers, len(studio.open_tasks())) == (0, 4)
    assert "'maybe', which is no class" in caplog.text


def test_two_copies_of_a_task_give_one_answer_a_person(project, studio, sync):
    sync()
    task = studio.open_tasks()[0]
    for copy in (task, studio.add_task(task["project"], task["data"])):
        studio.annotate(copy, 2, "yes")
    assert sync().answers == 1


def test_tasks_of_a_diverged_copy_of_the_project_are_not_mistaken(project, studio, sync, tmp_path):
    with Project.open(shutil.copy(project.path, tmp_path / "copy.cuedrop")) as copy:
        sync()
        studio.annotate(studio.open_tasks()[0], 2, "yes")
        assert (sync(copy).answers, sync(copy).answers, sync().answers) == (0, 0, 1)


def test_queued_rows_are_not_the_labelling_pages(project, sync):
    sync()
    assert project.ask(annotator="Label Studio").id == 5
    with pytest.raises(NotYoursError):
        project.tell(1, "yes", annotator="Label Studio")


@pytest.mark.parametrize("restarts", [False, True])
def test_every_answer_arrives_exactly_once_through_faults(project, studio, sync, restarts):
    project.configure(budget=12)
    rng, given = random.Random(1), {}

    def fault(method, path):
        # Tokens expire now and then, though never the moment that they are issued.
        if rng.random() < 0.1 and not any("token" in call for _, call in studio.requests[-2:]):
            studio.access_tokens.clear()
        if rng.random() < 0.2 and (tasks := studio.open_tasks()):
            given[int(tasks[0]["data"]["fields"]["ref"])] = choice = rng.choice(["yes", "no"])
            studio.annotate(tasks[0], 2, choice)
        odds = 0.4 if method == "POST" and "projects" in path else 0.05
        return rng.choice(["refuse", "drop the reply"]) if rng.random() < odds else None

    if restarts:
        studio.fault = fault
        while True:
            with suppress(OutageError):
                if not sync().queued:
                    break
    else:
        with LabelStudioBridge(project, studio.url, studio.token, queue=4) as bridge:
            for _ in bridge.watch(interval=0):
                studio.fault = fault
    assert (len(studio.projects), len(studio.tasks), len(given)) == (1, 12, 12)
    assert sorted(project.labels().select("row", "label").rows()) == sorted(given.items())
    assert studio.requests.count(("POST", "/api/token/refresh/")) > 2


def test_class_names_and_guidelines_stay_text(studio, sync, tmp_path):
    classes = ['"/><Script a="', "R&D's", "$fields"]
    guide = Guide(title="Long " * 20, guidelines="<img src=x>")
    with Project.create(tmp_path / "b.cuedrop", TABLE, classes, guide=guide) as project:
        sync(project)
        (remote,) = studio.projects
        config = ElementTree.fromstring(remote["label_config"])
        choices = [choice.get("value") for choice in config.iter("Choice")]
        assert choices == [*classes[:2], "$\N{WORD JOINER}fields"]
        assert "<img" not in remote["expert_instruction"]
        for task, choice in zip(studio.open_tasks(), choices, strict=False):
            studio.annotate(task, 2, choice)
        sync(project)
        assert project.labels()["label"].to_list() == classes


def test_a_redirect_is_not_followed(studio, sync):
    studio.fault = lambda method, path: f"{studio.url}/elsewhere"
    with pytest.raises(CuedropError, match="redirects to"):
        sync()
    assert studio.requests == [("POST", "/api/token/refresh/")]


def test_the_command_runs_a_round(project, studio, cli, monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", studio.token)
    outcome = cli("label-studio", project.path, "--url", studio.url, "--once", "--queue", 2)
    assert f"{studio.url}/projects/{studio.projects[0]['id']}" in outcome.out
    assert (outcome.code, len(studio.tasks)) == (0, 2)


@pytest.mark.parametrize(
    ("token", "url", "message"),
    [
        ("", "{}", "Set LABEL_STUDIO_API_KEY"),
        ("s3cret", "{}", "refused the token"),
        ("s3cret", "no address", "not a server's address"),
    ],
)
def test_the_command_says_what_is_wrong(project, studio, cli, monkeypatch, token, url, message):
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
    outcome = cli("label-studio", project.path, "--url", url.format(studio.url))
    assert (outcome.code, message in outcome.err, "s3cret" in outcome.err) == (2, True, False)
