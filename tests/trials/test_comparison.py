"""The answers here are made up, so that what the comparison should find is known."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_ind
from sklearn.metrics import roc_auc_score

from cuedrop import Learner, Table
from cuedrop.learning import Record
from cuedrop.learning.models.scorer import Rows
from cuedrop.learning.record.question import Question
from cuedrop.learning.record.record import Remarks
from cuedrop.trials import Evidence, Plan, conclude
from cuedrop.trials.comparison import Luck, compare_arms

RNG = np.random.default_rng(0)
X, TEST = RNG.normal(size=(600, 2)), RNG.normal(size=(300, 2))
TRUTH = (TEST[:, 0] > 0).astype(np.intp)
LEARNER = Learner({"good": X[:, 0], "idle": X[:, 1]}, ["no", "yes"], hiding="none")
HELD_OUT = Table({"good": TEST[:, 0], "idle": TEST[:, 1]})


def evidence(says, *, arms=2, answers=120, people=1, outcomes=300, **plan):
    """`says(arm, person, row)` gives each answer. Arms and people take turns."""
    turns = [(row, row % arms, row % people) for row in range(answers)]
    records = [
        Record(
            row + 1,
            Question(row, f"<p{person}>", arm=arm),
            f"<p{person}>",
            (),
            "answered",
            "yes" if says(arm, person, row) else "no",
            remarks=Remarks(seconds=6.0 * (arm + 1)),
        )
        for row, arm, person in turns
    ]
    return Evidence(
        plan=Plan.of(["none"] * arms, answers, **plan),
        learners=[LEARNER] * arms,
        records=records,
        held_out=Rows(HELD_OUT.take(range(outcomes))),
        labels=TRUTH[:outcomes],
    )


def second_is_right(arm, person, row):
    return X[row, 0 if arm == 1 else 1] > 0


@pytest.mark.parametrize("score", ["roc_auc", "brier"])
def test_the_verdict_is_of_the_second_arm_whichever_way_the_score_runs(score):
    [better] = compare_arms(evidence(second_is_right, score=score))
    [worse] = compare_arms(evidence(lambda arm, _, row: X[row, arm] > 0, score=score))
    assert (better.verdict, worse.verdict) == ("helped", "hurt")


def test_the_difference_is_of_models_trained_on_their_own_arms_answers():
    def auc(arm, count):
        learner = Learner(LEARNER.table, LEARNER.classes, hiding="none")
        for row in range(arm, 2 * count, 2):
            learner.tell(learner.ask(row=row), "yes" if second_is_right(arm, 0, row) else "no")
        return roc_auc_score(TRUTH, learner.predict_proba(HELD_OUT)[:, 1])

    [comparison] = compare_arms(evidence(second_is_right))
    expected = np.mean([auc(1, count) - auc(0, count) for count in range(36, 61, 3)])
    assert comparison.difference.value == pytest.approx(expected, abs=1e-4)


def test_guessing_in_both_arms_is_put_down_to_the_luck_of_the_answers():
    tosses = np.random.default_rng(1).random((6, 120)) < 0.5
    found = [compare_arms(evidence(lambda _, __, row, t=t: t[row]))[0] for t in tosses]
    assert sum(one.verdict != "unclear" for one in found) <= 1
    by_rows_alone = [abs(one.difference.value) > one.luck_of_rows.margin(0.95) for one in found]
    assert sum(by_rows_alone) >= 3


def test_fewer_outcomes_give_more_luck_to_the_rows():
    few, many = (compare_arms(evidence(second_is_right, outcomes=n))[0] for n in (30, 300))
    assert 5 < few.luck_of_rows.variance / many.luck_of_rows.variance < 25


def test_where_people_are_randomised_two_odd_people_prove_nothing():
    def says(arm, person, row):
        return X[row, 1 if person in (0, 2) else 0] > 0

    options = {"answers": 600, "people": 6}
    assert compare_arms(evidence(says, **options))[0].verdict == "helped"
    assert compare_arms(evidence(says, **options, design="people"))[0].verdict == "unclear"


def test_more_arms_widen_each_interval():
    first, _ = compare_arms(evidence(second_is_right, arms=3))
    luck = first.luck_of_rows + first.luck_of_answers
    assert first.difference.high - first.difference.value == pytest.approx(luck.margin(0.975))


def test_two_sources_of_luck_add_up_as_in_welchs_test():
    one, other = np.array([1.0, 4, 2, 8]), np.array([3.0, 3.5, 2, 4, 3, 2.5])
    luck = [Luck(sample.var(ddof=1) / len(sample), len(sample) - 1) for sample in (one, other)]
    low, high = ttest_ind(one, other, equal_var=False).confidence_interval()
    assert (luck[0] + luck[1]).margin(0.95) == pytest.approx((high - low) / 2)


def test_arms_that_never_heard_two_classes_are_unclear():
    result = conclude(evidence(lambda *_: True, answers=4))
    assert (result.verdict, result.difference.value) == ("unclear", 0)
    assert "cannot be told" in result.to_html()


def test_the_result_describes_the_arms_and_the_people():
    result = conclude(evidence(lambda _, person, row: X[row, person % 2] > 0, people=3))
    first, second = result.arms
    assert (first.answers, first.seconds_per_answer, second.hours) == (60, 6, 0.2)
    assert second.gain_per_hour == pytest.approx((second.curve[-1].score - 0.5) / 0.2)
    assert first.score + result.difference.value == pytest.approx(second.score, abs=1e-4)
    assert [person.cue for person in result.people] == ["good", "idle", "good"]
    assert min(person.late for person in result.people) >= 0.9
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["verdict"] == result.verdict
    page = result.to_html()
    assert "&lt;p0&gt;" in page
    assert "<p0>" not in page


def test_to_beat_a_worse_arm_is_no_help_if_a_constant_answer_does_as_well():
    def says(arm, _, row):
        return X[row, 0] < 0 if arm == 0 else X[row, 0] < 2 * X[row, 1]

    found = evidence(says, score="accuracy")
    assert compare_arms(found)[0].verdict == "helped"
    result = conclude(found)
    assert max(arm.score for arm in result.arms) < result.commonest
    assert result.verdict == "unclear"
    assert "helped" not in result.to_html()
    assert "did no better than always answering" in result.sentences[0]


@pytest.mark.parametrize("score", ["cost", "brier", "accuracy"])
def test_an_arm_that_learns_gains_whichever_way_the_score_runs(score):
    assert conclude(evidence(second_is_right, score=score)).arms[1].gain_per_hour > 0


def test_an_interval_stays_within_what_is_possible():
    result = conclude(evidence(second_is_right, answers=16, people=4, design="people", outcomes=8))
    assert result.comparisons[0].luck_of_answers.margin(0.95) > 1
    assert -1 <= result.difference.low < result.difference.high == 1


def test_each_of_three_arms_is_named_with_its_verdict():
    found = evidence(second_is_right, arms=3)
    plan = Plan.of(["none", "adaptive", "rotate"], 120)
    masked = [replace(r, hidden=("idle",) * bool(r.question.arm)) for r in found.records]
    first, second, _ = conclude(replace(found, plan=plan, records=masked)).sentences
    assert first.startswith("Hiding with the annotator-aware model in the arm “adaptive” helped")
    assert "whether hiding in the arm “rotate” helped or hurt" in second


def test_hiding_gets_no_credit_where_nothing_was_hidden():
    found = replace(evidence(second_is_right), plan=Plan.of(["none", "adaptive"], 120))
    first, *_, last = conclude(found).sentences
    assert first.startswith("Changing from “none” to “adaptive” helped")
    assert last.endswith("so its score says nothing about hiding.")


def test_a_trial_meets_the_cheapest_class_and_the_outcomes_alone():
    costly = Learner(LEARNER.table, LEARNER.classes, hiding="none", costs={"no": 3, "yes": 1})
    taught = {row: "yes" if X[row, 0] > 0 else "no" for row in range(500, 600)}
    mostly_yes = np.flatnonzero((TRUTH == 1) | (np.arange(300) % 2 == 0))
    found = replace(
        evidence(second_is_right, score="cost"),
        learners=[costly] * 2,
        taught=taught,
        held_out=Rows(HELD_OUT.take(mostly_yes)),
        labels=TRUTH[mostly_yes],
    )
    result, yes = conclude(found), TRUTH[mostly_yes].mean()
    scores = result.rival_scores
    assert [scores["commonest"], scores["cheapest"]] == pytest.approx([3 * (1 - yes), yes])
    assert result.rivals[-1].title == "the 100 taught outcomes alone"
    assert result.rivals[-1].scores["roc_auc"] > 0.99
    assert "beats always answering “no”" in str(result)
    assert "always answering “yes”" not in str(result)


def test_a_better_ranking_is_not_called_help_if_the_decisions_are_of_no_use():
    rare = (TEST[:, 0] > 1.5).astype(np.intp)
    result = conclude(replace(evidence(second_is_right), labels=rare))
    assert "improved the AUC, but" in result.sentences[0]
    assert "helped" not in str(result)
    assert "is worse than always answering “no”" in result.sentences[1]
