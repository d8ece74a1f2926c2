import csv
import io
from datetime import datetime

import numpy as np
import pytest

from cuedrop import Learner, read_table
from cuedrop.simulation.annotators import ANNOTATORS
from cuedrop.tables.target import read_target


def post(client, route, **body):
    return client.post(f"/api/{route}", json=body)


def test_asking_again_gives_the_same_row_and_telling_again_counts_once(serve, loans):
    served = serve()
    ann = served.client("Ann")
    query = post(ann, "ask").json()
    assert post(ann, "ask").json() == query
    assert sorted([*query["shown"], *query["hidden"]]) == sorted(loans)
    statuses = [
        post(ann, "tell", id=query["id"], label=label).status_code
        for label in ("maybe", "approve", "approve", "decline")
    ]
    assert statuses == [422, 200, 200, 409]
    assert served.project.labels()["label"].to_list() == ["approve"]


def test_no_route_gives_away_a_hidden_value_until_it_is_revealed(serve, loans):
    served = serve(hiding="dropout", never_show=["score"])
    ann = served.client("Ann")
    for _ in range(5):
        query = post(ann, "ask")
        number, hidden = query.json()["id"], query.json()["hidden"]
        replies = [
            query,
            post(ann, "note", id=number, note="hm"),
            post(ann, "tell", id=number, label="nonsense"),
            post(ann, "skip", id=number),
            post(ann, "retract", id=number),
            post(ann, "tell", id=number, label="approve"),
            post(ann, "revise", id=number, label="decline"),
            post(ann, "reveal", id=number),
            *map(ann.get, ["/api/history", "/api/session", "/", "/api/owner/answers"]),
        ]
        row = served.project.card(number, annotator="Ann").row
        seen = "".join(reply.text for reply in replies)
        assert not [name for name in hidden if str(loans[name][row]) in seen]
        assert "risk" not in seen
        post(ann, "retract", id=number)
        revealed = post(ann, "reveal", id=number).json()
        assert revealed["shown"] == {name: loans[name][row] for name in loans if name != "score"}
        post(ann, "skip", id=number)
    assert max(len(mask) for mask in served.project.labels(every_query=True)["hidden"]) > 2


def test_the_budget_ends_the_work(serve):
    ann = serve(budget=1).client("Ann")
    post(ann, "tell", id=post(ann, "ask").json()["id"], label="approve")
    assert (post(ann, "ask").status_code, post(ann, "ask").json()["code"]) == (409, "budget")


@pytest.mark.parametrize("body", ['{"id": "one"}', "{", '{"id": 1e99, "label": "approve"}', "[]"])
def test_a_malformed_request_is_explained(serve, body):
    reply = serve().client("Ann").post("/api/tell", content=body)
    assert (reply.status_code, reply.json()["code"]) == (422, "invalid")


def test_three_simulated_officers_over_http_train_the_model_that_the_library_would(serve):
    sample = read_table("sample:wdbc")
    target, table = read_target(sample, "diagnosis"), sample.drop("diagnosis")
    decide = ANNOTATORS["take-the-best"].fit(table, target.codes, np.random.default_rng(0))
    served = serve(table, target.classes, hiding="adaptive")
    clients = {name: served.client(name) for name in ("Ann", "Bo", "Cy")}
    learner = Learner(table, target.classes)
    for _ in range(40):
        for name, client in clients.items():
            query, twin = post(client, "ask").json(), learner.ask(name)
            assert query["shown"] == twin.shown
            label = target.classes[decide(query["shown"], twin.row)]
            post(client, "tell", id=query["id"], label=label).raise_for_status()
            learner.tell(twin, label)
    export = served.client("owner").get("/api/owner/export/predictions.csv").text
    predicted = [row["prediction"] for row in csv.DictReader(io.StringIO(export))]
    assert predicted == learner.predict(table).tolist()
    assert any(record.hidden for record in learner.records())


def test_a_change_meant_for_another_answer_or_note_is_refused(serve):
    served = serve(confidence=True)
    ann = served.client("Ann")
    number = post(ann, "ask").json()["id"]
    post(ann, "tell", id=number, label="approve", note="first")
    for route, body in [
        ("revise", {"label": "decline", "expected_label": "decline?"}),
        ("retract", {"expected_label": "decline"}),
        ("retract", {"expected_label": ""}),
        ("rate", {"confidence": 3, "expected_label": "decline"}),
        ("note", {"note": "second", "expected_note": ""}),
        ("skip", {}),
    ]:
        refusal = post(ann, route, id=number, **body).json()
        assert (refusal["code"], "another window" in refusal["detail"]) == ("conflict", True), route
    assert served.project.labels()["label", "note"].rows() == [("approve", "first")]
    for _ in range(2):  # The second time, what it asks for is so already.
        post(ann, "revise", id=number, label="decline", expected_label="approve").raise_for_status()


def test_a_late_copy_of_a_request_with_a_key_changes_nothing(serve):
    ann = serve().client("Ann")
    body = {"id": post(ann, "ask").json()["id"], "label": "approve"}
    statuses = []
    for key in ("one", "one", "two"):
        reply = ann.post("/api/tell", json=body, headers={"Idempotency-Key": key})
        statuses.append(reply.json()["status"])
        post(ann, "retract", id=body["id"])
    assert statuses == ["answered", "pending", "answered"]


def test_no_age_dates_an_answer_before_its_question_or_a_change_before_its_answer(serve):
    served = serve()
    ann = served.client("Ann")
    number = post(ann, "ask").json()["id"]
    assert post(ann, "tell", id=number, label="approve", age=-1).status_code == 422
    answered = post(ann, "tell", id=number, label="approve", age=1e300).json()
    changed = post(ann, "revise", id=number, label="decline", age=1e300).json()
    times = answered["asked_at"], answered["changed_at"], changed["changed_at"]
    first, second, third = map(datetime.fromisoformat, times)
    assert first < second < third
