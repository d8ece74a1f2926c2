"""Each person's statement beside their answers, and the team's statements beside each other."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from cuedrop import CuedropError

FRANK = {"decline": {"income": "low", "debt": "high"}}


def opine(project, declines, rows=range(300), who="ann"):
    said = ["decline" if declines[row] else "approve" for row in rows]
    answers = {"row": list(rows), "said": said, "who": [who] * len(said)}
    project.import_answers(answers, label="said", annotator="who")


def standings(finding):
    return {claim.attribute: claim.standing for claim in finding.stated}


def standard(loans, name):
    return (np.array(loans[name]) - np.mean(loans[name])) / np.std(loans[name])


def test_someone_who_decides_by_what_they_did_not_name_is_found_out(start, loans):
    project = start()
    opine(project, np.array(loans["home"]) == "rent", range(80))
    before = project.audit()["ann"]
    project.state_cues({"decline": {"income": "low", "debt": {"above": 0.3}}}, "ann")
    found = project.audit()["ann"]
    assert found.says_and_does == "Names income and debt; decides by home."
    assert [claim.rule for claim in found.stated] == [
        "“decline” when income is low",
        "“decline” when debt is above 0.3",
    ]
    assert found.unnamed == ("home",)
    assert standings(found) == {"income": "untested", "debt": "untested"}
    assert replace(found, says_and_does=None, stated=(), unnamed=()) == before


@pytest.mark.parametrize(
    ("cues", "standing"),
    [
        ({"decline": {"income": "low"}}, "followed"),
        ({"approve": {"income": {"above": 55}}}, "followed"),
        ({"decline": {"income": "high"}}, "reversed"),
        ({"approve": {"income": {"below": 50}}}, "reversed"),
        ({"decline": {"income": "missing"}}, "unsettled"),
    ],
)
def test_a_stated_direction_is_checked(start, loans, cues, standing):
    project = start()
    project.state_cues(cues, "ann")
    opine(project, np.array(loans["income"]) <= 50, range(60))
    found = project.audit()["ann"]
    assert (standings(found), found.unnamed) == ({"income": standing}, ())
    assert ("against the stated direction of income" in found.says_and_does) == (
        standing == "reversed"
    )


@pytest.mark.parametrize("is_right", [True, False])
@pytest.mark.parametrize(
    ("attribute", "direction"),
    [("heat", "extreme"), ("employer", "missing"), ("home", ["rent"]), ("signs", ["cough"])],
)
def test_every_kind_of_direction_is_checked(start, loans, attribute, direction, is_right):
    rng = np.random.default_rng(1)
    heat, gaps, coughs = rng.normal(37, 1, 300), rng.random(300) < 0.4, rng.random(300) < 0.4
    others = rng.choice(["rash; fever", "rash", "ache; fever", "ache; itch", "itch; rash"], 300)
    table = {
        **loans,
        "heat": heat,
        "employer": np.where(gaps, np.nan, rng.random(300)),
        "signs": [
            f"{rest}{'; cough' * int(has)}" for rest, has in zip(others, coughs, strict=True)
        ],
    }
    meant = {"heat": abs(heat - 37) > 0.8, "employer": gaps, "signs": coughs}
    project = start(data=table)
    project.state_cues({"decline" if is_right else "approve": {attribute: direction}}, "ann")
    opine(project, meant.get(attribute, np.array(loans["home"]) == "rent"), range(120))
    assert standings(project.audit()["ann"]) == {attribute: "followed" if is_right else "reversed"}


def test_a_second_cue_is_judged_where_the_first_was_hidden(start, loans):
    project = start(hiding="dropout")
    project.state_cues({"decline": {"income": "low", "debt": "low"}}, "ann")
    for _ in range(150):
        card = project.ask(annotator="ann")
        by_income = "income" in card.shown
        declines = loans["income"][card.row] < 50 if by_income else loans["debt"][card.row] > 0.5
        project.tell(card, "decline" if declines else "approve", annotator="ann")
    assert project.audit()["ann"].says_and_does == (
        "Names income and debt; decides by income. When that is hidden, they go by debt. "
        "The answers go against the stated direction of debt."
    )


def test_someone_who_weighs_is_judged_on_each_cue(start, loans):
    project = start()
    project.state_cues({"decline": {"income": "low", "age": "high"}}, "ann")
    opine(project, 0.8 * standard(loans, "debt") > standard(loans, "income"))
    found = project.audit()["ann"]
    assert standings(found) == {"income": "followed", "age": "unused"}
    assert found.says_and_does == (
        "Names income and age; weighs several attributes, above all income and debt. "
        "The answers do not follow what is said of age."
    )


def test_hard_rows_do_not_turn_a_frank_direction_round(start, loans):
    """On rows where high debt comes with high income, debt by itself points to "approve"."""
    income, debt = standard(loans, "income"), standard(loans, "debt")
    rows, declines = np.flatnonzero(abs(income - debt) < 0.6), 0.6 * debt > income
    assert np.corrcoef(debt[rows], declines[rows])[0, 1] < -0.4
    project = start()
    project.state_cues(FRANK, "ann")
    opine(project, declines, rows.tolist())
    assert not {"reversed", "unused"} & set(standings(project.audit()["ann"]).values())


def test_a_named_look_alike_is_no_mismatch(start, loans):
    project = start(data={**loans, "salary": [12 * income for income in loans["income"]]})
    opine(project, np.array(loans["income"]) <= 50, range(60))
    [other] = project.audit()["ann"].cues[0].look_alikes
    project.state_cues({"decline": {other: "low"}}, "ann")
    found = project.audit()["ann"]
    assert (standings(found), found.unnamed) == ({other: "followed"}, ())
    assert f"(or {other}, which goes with it)" in found.says_and_does


@pytest.mark.parametrize("answers", [8, 100])
def test_few_answers_or_guesses_are_held_against_nobody(start, loans, answers):
    project = start()
    project.state_cues(FRANK, "ann")
    guesses = np.random.default_rng(5).random(300) < 0.5
    opine(project, np.array(loans["income"]) > 50 if answers < 10 else guesses, range(answers))
    found = project.audit()["ann"]
    assert found.says_and_does.endswith("; the answers do not show yet what decides.")
    assert (set(standings(found).values()), found.unnamed) == ({"unsettled"}, ())


def test_whoever_has_named_a_cue_appears_and_whoever_skipped_does_not(start):
    project = start()
    project.state_cues({}, "bo")
    with pytest.raises(CuedropError, match="no answers"):
        project.audit()
    project.state_cues(FRANK, "ann")
    audit = project.audit()
    assert repr(audit) == "ann: Names income and debt; has not answered yet. No answers yet."
    assert (audit[0].answers, audit[0].hidden_share, audit.disagreements) == (0, 0, ())


@pytest.mark.parametrize(
    ("ann", "bo", "kinds"),
    [
        (("no", "age", "high"), ("no", "age", "low"), ["directions"]),
        (("no", "age", "high"), ("yes", "age", {"above": 60}), ["directions"]),
        (("no", "age", {"above": 65}), ("no", "age", {"below": 25}), ["directions"]),
        (("no", "age", "extreme"), ("no", "age", {"above": 30, "below": 50}), ["directions"]),
        (("no", "home", ["rent", "other"]), ("yes", "home", ["rent"]), ["directions"]),
        (("no", "age", "missing"), ("yes", "age", "missing"), ["directions"]),
        (("no", "age", {"above": 30}), ("no", "age", {"above": 50}), ["limits"]),
        (("no", "age", {"above": 30}), ("yes", "age", {"below": 50}), ["limits"]),
        (("no", "age", "high"), ("no", "debt", "high"), ["naming", "naming"]),
        (("no", "age", {"above": 50}), ("no", "age", {"above": 52}), []),
        (("no", "age", {"above": 50}), ("yes", "age", {"below": 30}), []),
        (("no", "age", {"above": 50}), ("no", "age", "high"), []),
        (("no", "age", "high"), ("yes", "age", "low"), []),
        (("no", "home", ["rent"]), ("yes", "home", ["own"]), []),
    ],
)
def test_two_statements_disagree_or_do_not(start, ann, bo, kinds):
    project = start(classes=["no", "yes"])
    for name, (label, attribute, direction) in {"ann": ann, "bo": bo}.items():
        project.state_cues({label: {attribute: direction}}, name)
    assert [one.kind for one in project.audit().disagreements] == kinds


def test_the_top_levels_of_a_scale_are_the_opposite_of_low(start, loans):
    grades = pl.Series(["c", "b", "a"] * 100, dtype=pl.Enum(["c", "b", "a"]))
    project = start(data={**loans, "grade": grades})
    for name, direction in {"ann": ["a"], "bo": "low", "cy": "high"}.items():
        project.state_cues({"decline": {"grade": direction}}, name)
    assert [one.summary for one in project.audit().disagreements] == [
        "ann says “decline” when grade is a, bo says “decline” when grade is low "
        "and cy says “decline” when grade is high."
    ]


def test_the_steps_of_ordered_classes_are_no_disagreement(start):
    project = start(classes=["low", "mid", "high"], ordered=True)
    project.state_cues({"mid": {"age": {"above": 30}}}, "ann")
    project.state_cues({"high": {"age": {"above": 55}}}, "bo")
    assert project.audit().disagreements == ()


def test_the_command_and_every_export_show_statements_and_disagreements(
    start, loans, cli, tmp_path
):
    project, page = start(), tmp_path / "audit.html"
    project.state_cues(FRANK, "ann")
    for name in ("<b>bo", "cy"):
        project.state_cues({"decline": {"income": "high"}}, name)
    opine(project, np.array(loans["home"]) == "rent", range(80))
    sentence = "Names income and debt; decides by home."
    opposed = "cy say “decline” when income is high but ann says “decline” when income is low."
    alone = "Only ann names debt (1 of 3 people)."
    printed = " ".join(cli("audit", project.path, "--out", page).out.split())
    line = project.audit().to_polars().filter(annotator="ann").row(0)
    for text in (printed, page.read_text(), str(line)):
        for words in (sentence, opposed, alone, "“decline” when debt is high"):
            assert words in text
    assert "<b>bo" not in page.read_text()
    listed = json.loads(cli("audit", project.path, "--json").out)
    assert listed == json.loads(cli("status", project.path, "--json").out)["insights"]["audit"]
    [ann] = (one for one in listed if one["annotator"] == "ann")
    assert (ann["says_and_does"], ann["stated"][1]["standing"]) == (sentence, "untested")
    assert [one["kind"] for one in ann["disagreements"]] == ["directions", "naming"]
