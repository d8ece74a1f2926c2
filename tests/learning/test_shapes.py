"""Bands, gaps, many levels, words and ordered classes, from the answers to the model."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cuedrop import CuedropError, Learner

VALUES = np.random.default_rng(0).normal(size=(1500, 4))
SKILLS = ["python", "sql", "aws", "java", "excel", "rust", "go", "docker"]
RISKS = ["low", "mid", "high"]


def in_a_sentence(skills):
    return f"She knows {' and '.join(skills)} well."


def along_x0(learner, *values):
    return learner.predict_proba(np.array([[value, 0, 0, 0] for value in values]))


@pytest.mark.parametrize("seed", range(3))
def test_both_extremes_can_be_bad(answer, seed):
    learner = Learner(VALUES, [False, True], seed=seed)
    answer(learner, lambda query: abs(query.shown.get("x0", 0)) > 1, 200)
    cold, normal, hot = along_x0(learner, -3, 0, 3)[:, 1]
    assert normal < 0.3 < 0.7 < min(cold, hot)


@pytest.mark.filterwarnings("ignore:The numbers in column")
def test_one_cut_gives_a_straight_line_that_levels_off_beyond_the_table(answer):
    learner = Learner(VALUES, [False, True])
    answer(learner, lambda query: next(iter(query.shown.values())) > 0.8, 200)
    logs = np.log(along_x0(learner, -2, 0, 2, VALUES[:, 0].max(), 50))
    left, right, _, beyond = np.diff(logs[:, 1] - logs[:, 0])
    assert left == pytest.approx(right, rel=0.15)
    assert beyond == pytest.approx(0, abs=1e-9)


def test_outcomes_bend_a_curve():
    learner = Learner(VALUES, [False, True])
    truth = np.sin(2 * VALUES[:, 0]) > 0
    learner.teach(range(500), truth[:500])
    assert np.mean(learner.predict(VALUES[500:]) == truth[500:]) > 0.85


def test_a_gap_can_be_the_cue(answer):
    values = np.where(
        (np.arange(1500) % 4 == 0)[:, None] & [True, False, False, False], np.nan, VALUES
    )
    learner = Learner(values, [False, True])
    answer(learner, lambda query: query.shown.get("x0", 0) is None, 120)
    assert learner.belief.of(None).cues[0] == "x0"
    assert np.mean(learner.predict(values) == np.isnan(values[:, 0])) > 0.97


@pytest.mark.parametrize("levels", [100, 800])
def test_every_level_of_a_category_counts(levels):
    branches = np.tile(np.arange(levels), 20)
    noise = np.random.default_rng(0).normal(size=len(branches))
    table = {"branch": [f"b{one}" for one in branches], "noise": noise}
    learner, half = Learner(table, [0, 1]), len(branches) // 2
    learner.teach(range(half), branches[:half] % 2)
    assert np.mean(learner.predict(table)[half:] == branches[half:] % 2) > 0.99
    unseen = learner.predict_proba({"branch": ["new"], "noise": [0]})
    assert unseen[0] == pytest.approx([0.5, 0.5], abs=0.05)


def test_answers_teach_more_levels_than_a_number_has_bins():
    branches = np.tile(np.arange(60), 10)
    table = {"branch": [f"b{one}" for one in branches], "noise": VALUES[:600, 0]}
    learner = Learner(table, [0, 1])
    for row in range(240):
        learner.tell(learner.ask(row=row), branches[row] % 2)
    assert np.mean(learner.predict(table) == branches % 2) > 0.95


@pytest.mark.parametrize("model", [None, "logistic"])
@pytest.mark.parametrize("write", ["; ".join, in_a_sentence])
def test_a_word_can_be_the_cue(answer, write, model):
    rng, skills = np.random.default_rng(0), SKILLS
    cells = [write(rng.choice(skills, rng.integers(2, 5), replace=False)) for _ in range(600)]
    table = {"years": VALUES[:600, 0], "cv": cells}
    learner = Learner(table, [False, True], model=model, hiding="none" if model else "adaptive")
    queries = answer(learner, lambda query: "rust" in query.shown.get("cv", ""), 80)
    assert np.mean(learner.predict(table) == ["rust" in cell for cell in cells]) > 0.95
    assert max(learner.weights(), key=learner.weights().get) == "cv mentions rust"
    assert learner.belief.of(None).cues[0] == "cv"
    assert any(query.hidden == ("cv",) for query in queries) == (model is None)


def test_a_rare_word_has_a_weight_too():
    cells = [f"w{n % 70}; w{n % 60}" for n in range(840)]
    learner = Learner({"tags": cells}, [False, True])
    learner.teach(range(840), [n % 70 == 69 for n in range(840)])
    assert max(learner.weights(), key=learner.weights().get) == "tags mentions w69"


def test_the_best_of_many_words_does_not_make_a_reader_of_a_guesser():
    rng = np.random.default_rng(0)
    notes = [" ".join(f"w{word}" for word in rng.integers(400, size=30)) for _ in range(500)]
    learner = Learner({"note": notes, "x": VALUES[:500, 0]}, [0, 1], hiding="none")
    for row in range(100):
        learner.tell(learner.ask(row=row), rng.integers(2))
    assert learner.belief.of(None).explanations.guessing > 0.5


def test_ordered_classes_share_one_score_even_where_risks_have_two_sides(answer):
    risks = abs(VALUES[:, :3])
    cuts = np.quantile(risks, [0.5, 0.8])
    learner = Learner(VALUES, RISKS, ordered=True)

    def triage(query):
        first = next((query.shown[name] for name in ("x0", "x1", "x2") if name in query.shown), 0)
        return RISKS[np.digitize(abs(first), cuts)]

    answer(learner, triage, 200)
    logs, total = np.log(learner.predict_proba(VALUES)), risks.sum(axis=1)
    assert roc_auc_score(total > np.quantile(total, 0.8), logs[:, 2]) > 0.9
    assert np.ptp(np.diff(logs, 2)) < 1e-6


def test_a_far_miss_costs_more_than_a_near_one():
    labels = ["low"] * 42 + ["mid"] * 20 + ["high"] * 38
    decided = {}
    for ordered in (False, True):
        learner = Learner({"x": [0, 1] * 50}, RISKS, ordered=ordered)
        learner.teach(range(100), labels)
        decided[ordered] = {*learner.predict({"x": [0, 1]}), *learner.model.predict({"x": [0, 1]})}
    assert decided == {False: {"low"}, True: {"mid"}}
    with pytest.raises(CuedropError, match="True or False"):
        Learner(VALUES, RISKS, ordered=RISKS)
