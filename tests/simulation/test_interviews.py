"""What simulated annotators state, and the arms that use it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm, rankdata
from sklearn.metrics import roc_auc_score

from cuedrop import CuedropError, simulate
from cuedrop.simulation import Arm, Team, load_problem
from cuedrop.simulation.disguises import disguised
from cuedrop.simulation.interviews import INTERVIEWS
from cuedrop.simulation.running.plan import Plan
from cuedrop.simulation.running.repeat import set_up

UP, DOWN, NOISE = np.random.default_rng(0).normal(size=(3, 400))
RISK = 2 * UP - DOWN + NOISE
TWO = load_problem({"up": UP, "down": DOWN, "y": np.where(RISK > 0, "yes", "no")})
QUICK = {"repeats": 2, "queries": 10, "every": 5, "workers": 1}


class Oracle:
    def fit(self, pool, labels, rng):
        return lambda shown, row: labels[row]


class Doubter:
    """Asks to see more about every second row."""

    def fit(self, pool, labels, rng):
        asked = set()

        def answer(shown, row):
            is_new = row not in asked
            asked.add(row)
            return -1 if is_new and len(asked) % 2 else labels[row]

        return answer


def repeat_of(annotator, problem=TWO):
    return set_up(problem, Team.of(annotator), Plan(queries=10, every=5, seed=0), 0)


@pytest.mark.parametrize("annotator", ["take-the-best", "wary", "lens", "expert", Oracle()])
def test_a_frank_person_gives_the_true_directions_and_a_backward_one_the_opposite(annotator):
    repeat = repeat_of(annotator)
    assert repeat.statements("frank") == {None: {"yes": {"up": "high", "down": "low"}}}
    assert repeat.statements("backward") == {None: {"yes": {"up": "low", "down": "high"}}}


def test_each_member_of_a_team_speaks_for_themselves():
    assert repeat_of("tuned+guesser+swapper").statements("frank") == {
        "annotator 1": {"yes": {"up": "high", "down": "low"}},
        "annotator 2": {},
        "annotator 3": {"yes": {"up": "low", "down": "high"}},
    }


def test_a_vague_person_names_three_of_their_first_eight_and_errs_one_time_in_seven():
    values = np.random.default_rng(1).normal(size=(12, 40))
    table = load_problem({**{f"x{n}": x for n, x in enumerate(values)}, "y": [0, 1] * 20}).table
    cues = {f"x{n}": (x > 0).astype(int) for n, x in enumerate(values)}
    rng = np.random.default_rng(0)
    said = [INTERVIEWS["vague"].of(cues, table, ["no", "yes"], rng)["yes"] for _ in range(150)]
    assert set(map(len, said)) == {3}
    assert set().union(*said) == {f"x{n}" for n in range(8)}
    wrong = np.mean([direction == "low" for one in said for direction in one.values()])
    assert wrong == pytest.approx(1 / 7, abs=0.05)


def test_with_three_classes_each_class_that_a_cue_tells_is_named():
    grade = np.digitize(UP, [-0.5, 0.5])
    table = {"up": UP, "kind": np.array(["p", "q", "r"])[grade], "y": np.array([*"abc"])[grade]}
    assert repeat_of("tuned", load_problem(table)).statements("frank")[None] == {
        "a": {"up": "low", "kind": ["p"]},
        "b": {"kind": ["q"]},
        "c": {"up": "high", "kind": ["r"]},
    }


@pytest.mark.parametrize(
    ("disguise", "direction"),
    [("folded", "extreme"), ("gaps", "missing"), ("list", ["signal"]), ("text", ["signal"])],
)
def test_a_disguised_attribute_is_described_as_it_is_written(disguise, direction):
    repeat = repeat_of("tuned", disguised(TWO, disguise, 0))
    assert repeat.statements("frank")[None]["yes"] == {"up": direction, "down": "low"}


def test_the_interview_alone_adds_normal_scores_and_sees_no_label():
    repeat, alone = repeat_of("tuned"), Arm(interview="frank").interview_alone
    up, down = (
        norm.ppf(rankdata(repeat.test[name].numbers) / (len(repeat.test) + 1))
        for name in ("up", "down")
    )
    scores = repeat.run(alone).scores
    assert scores[2] == pytest.approx(100 * roc_auc_score(repeat.test_labels, up - down), abs=0.7)
    misled = replace(
        repeat, start=dict.fromkeys(range(100), "no"), pool_labels=1 - repeat.pool_labels
    )
    assert (misled.run(alone).scores == scores).all()


def test_an_interview_that_names_nothing_is_the_commonest_class():
    results = simulate(TWO, annotators="guesser", interview="frank", **QUICK)
    alone = results.score("frank interview alone")
    assert alone.areas == pytest.approx(alone.commonest)
    stated, unstated = (results.score(f"entropy + adaptive{s}") for s in (" + frank interview", ""))
    assert stated.areas == unstated.areas


def test_only_the_arm_with_the_interview_changes_and_a_checkpoint_tells_the_kinds_apart(tmp_path):
    options = QUICK | {"hiding": ["dropout", "adaptive"], "model": "annotator-aware"}
    plain, frank, backward, again = (
        simulate(TWO, interview=kind, checkpoint=tmp_path / "runs", **options)
        for kind in (None, "frank", "backward", "frank")
    )
    assert [one.reused for one in (plain, frank, backward, again)] == [0, 8, 8, 12]
    assert again.summary == frank.summary
    assert simulate(TWO, interview="backward", **options).summary[:4] == plain.summary
    good, bad = (one.summary[4] for one in (frank, backward))
    assert good.arm == "entropy + adaptive + frank interview"
    assert good.areas["roc_auc"] > bad.areas["roc_auc"] + 5


def test_an_arm_with_an_interview_brings_its_twin_and_a_rival_with_its_base_rate():
    results = simulate(TWO, arms=[Arm(interview="vague", base_rate="true", name="mine")], **QUICK)
    assert [arm.name for arm in results.arms] == [
        "entropy",
        "entropy + adaptive + base rate true",
        "mine",
        "vague interview alone + base rate true",
    ]


def test_the_statements_get_no_credit_as_answers_beside_known_outcomes():
    verdict = simulate(TWO, interview="frank", outcomes=20, **QUICK).verdict
    assert "The answers and outcomes" in verdict
    assert "frank" not in verdict.partition("known outcomes alone")[2]


def test_the_share_of_rows_on_which_the_annotator_asks_to_see_more_is_given():
    results = simulate(TWO, annotators=[Doubter(), "tuned"], arms=[Arm(hiding="none")], **QUICK)
    assert [score.revealed for score in results.summary] == [50, 0]
    assert "Asked to see more" in results._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"interview": "frnak"}, "Did you mean 'frank'"),
        ({"interview": True}, "frank, vague, backward"),
        ({"interview": "frank", "model": "boosting"}, "No arm can use"),
        ({"interview": "frank", "hiding": "dropout", "model": "annotator-aware"}, "No arm can use"),
        ({"interview": "frank", "arms": [Arm()]}, "its own interview"),
        ({"arms": [Arm(hiding="none", interview="frank")]}, "cannot use an interview"),
    ],
)
def test_an_interview_that_cannot_be_run_is_refused(options, message):
    with pytest.raises(CuedropError, match=message):
        simulate(TWO, **options, **QUICK)
