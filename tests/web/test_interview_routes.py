"""The interview over HTTP."""

import pytest

from cuedrop import Project
from cuedrop.web import Server

LOW, HIGH = {"decline": {"income": "low"}}, {"decline": {"debt": "high"}}


def state(client, cues, **more):
    return client.post("/api/cues", json={"cues": cues, **more})


def test_a_program_is_never_held_up_and_a_skip_erases_nothing(serve):
    served = serve(interview=True)
    ann = served.client("Ann")
    assert ann.post("/api/ask").status_code == 200
    assert ann.get("/api/session").json()["interview_is_due"]
    assert state(ann, {"DECLINE": {"Income": "LOW"}}).json() == {"cues": LOW}
    assert ann.post("/api/skip-interview").json() == {"cues": LOW}
    assert served.client("Bo").post("/api/skip-interview").json() == {"cues": {}}
    assert served.project.statements == {"Ann": LOW, "Bo": {}}


@pytest.mark.parametrize("answers", [0, 3])
def test_a_project_is_served_again_while_its_model_rests_on_a_statement(serve, answers):
    served = serve(interview=True, hiding="adaptive")
    ann = served.client("Ann")
    state(ann, LOW)
    for _ in range(answers):
        ann.post("/api/tell", json={"id": ann.post("/api/ask").json()["id"], "label": "decline"})
    served.server.close()
    served.project.close()
    with Project.open(served.project.path) as served.project, Server() as served.server:
        served.server.start(served.project)
        assert served.client("Ann").post("/api/ask").json()["progress"]["answered"] == answers


def test_nothing_is_shown_or_taken_before_consent_or_when_it_is_off(serve):
    served = serve(interview=True, consent="Do you agree?")
    ann = served.client("Ann")

    def codes():
        replies = ann.get("/api/interview"), state(ann, {"decline": {"x": "low"}})
        assert not any("income" in reply.text for reply in replies)
        return {reply.json()["code"] for reply in replies}

    assert codes() == {"consent"}
    ann.post("/api/consent", json={})
    served.project.configure(interview=False)
    assert codes() == {"conflict"}


def test_no_secret_column_rare_value_or_other_persons_statement_is_sent(serve, loans):
    table = loans | {
        "ref": [f"R{n}" for n in range(200)],
        "sex": ["f", "m"] * 100,
        "outcome": ["approve", "decline", None, None] * 50,
        "town": ["Leeds", "York"] * 99 + ["Zennor"] * 2,
        "story": [f"was seen {'today' if n % 2 else 'once'} by number {n}" for n in range(199)]
        + ["has leprosy"],
    }
    table["income"][0] = 123_456_789
    roles = {"never_show": ["score"], "exclude": ["savings"], "protected": ["sex"]}
    served = serve(table, interview=True, id_column="ref", truth_column="outcome", **roles)
    ann = served.client("Ann")
    first = ann.get("/api/interview")
    assert [one["name"] for one in first.json()["attributes"]] == [
        "income",
        "debt",
        "home",
        "town",
        "story",
    ]
    served.project.state_cues({"decline": {"town": ["Zennor"]}}, "Bo")
    served.project.add_outcomes({"ref": ["R2"], "y": ["decline"]}, label="y")
    assert ann.get("/api/interview").text == first.text
    wrong = [{"x": "low"}, {"town": ["Zenor"]}, {"town": "high"}, {"story": ["leper"]}]
    errors = [state(ann, {"decline": one}).json()["detail"] for one in wrong]
    assert "Choose from: Leeds, York." in errors[1]
    secrets = ["score", "savings", "sex", "outcome", "Zennor", "leprosy", "123,4", "1234"]
    assert not [word for word in secrets if word in first.text + "".join(errors)]
    assert state(ann, {"decline": {"town": ["Zennor"]}}).status_code == 422


def test_a_statement_meant_to_replace_another_is_refused(serve):
    served = serve(interview=True)
    ann = served.client("Ann")
    assert [state(ann, LOW, expected_cues={}).status_code for _ in range(2)] == [200, 200]
    assert state(ann, HIGH, expected_cues={}).json()["code"] == "conflict"
    assert served.project.statements == {"Ann": LOW}
    assert state(ann, HIGH, expected_cues=LOW).json() == {"cues": HIGH}


@pytest.mark.parametrize(
    "direction",
    ["null", "3", "[]", "{}", '{"above": NaN}', '{"above": []}', '[["own"]]', '"\\ud83d"'],
)
def test_a_malformed_direction_is_explained(serve, direction):
    ann = serve(interview=True).client("Ann")
    for name in ("income", "home"):
        reply = ann.post(
            "/api/cues", content=f'{{"cues": {{"decline": {{"{name}": {direction}}}}}}}'
        )
        assert (reply.status_code, name in reply.json()["detail"]) == (422, True)
