import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from cuedrop import Adaptive, CuedropError, Learner, Table
from cuedrop.learning import HIDING_POLICIES, Mask

CLASSES = [False, True]


def normal(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns))


def first_shown(query):
    return next(iter(query.shown.values())) > 0


def weighing(query):
    return sum(query.shown.values()) > 0


def masked(queries):
    return np.mean([bool(query.hidden) for query in queries])


@pytest.mark.parametrize("hiding", HIDING_POLICIES)
@pytest.mark.parametrize("columns", [1, 2, 6])
def test_every_policy_is_seeded_and_shows_what_it_must(answer, hiding, columns):
    always = ["x3"] if columns > 3 else []
    one, other = (
        answer(
            Learner(normal(60, columns), CLASSES, hiding=hiding, always_show=always),
            first_shown,
            40,
        )
        for _ in range(2)
    )
    assert one == other
    for query in one:
        assert query.shown.keys() >= set(always)
        assert len(query.hidden) == columns - len(query.shown) < columns
        assert str(query.reason)


@pytest.mark.parametrize(("columns", "share"), [(20, 0.35), (3, 0.5 + 0.5**3 / 3)])
def test_rotate_shows_its_share(columns, share):
    queries = Learner(normal(1500, columns), CLASSES, hiding="rotate").ask_batch(1500)
    assert np.mean([len(query.shown) for query in queries]) / columns == pytest.approx(
        share, abs=0.02
    )


def test_a_hidden_value_is_guessed_from_the_shown_ones_and_never_read():
    class HideLastTwo:
        trains_on_shown = True

        def hide(self, case):
            return Mask(("x1", "x2"))

    values = normal(2000, 3)
    values[:, 1] = values[:, 0] + values[:, 1] / 10  # nearly a copy of x0; x2 is unrelated
    values[:2] = [2, 2, 3], [2, -2, -3]
    learner = Learner(values, CLASSES, hiding=HideLastTwo())
    one, other = (learner.encode_query(learner.ask(row=row)) for row in (0, 1))
    assert one == pytest.approx(other)
    shown, near_copy, unrelated = one
    assert shown == pytest.approx(2, abs=0.1)
    assert 1 < near_copy < 2
    assert unrelated == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("policy", HIDING_POLICIES)
def test_a_mask_shows_a_value_that_is_no_gap_and_hides_free_text(answer, policy):
    values = normal(300, 3)
    values[np.arange(300), np.arange(300) % 3] = np.nan
    columns = dict(zip("abc", values.T, strict=True)) | {"story": "a", "brief": "b"}
    table = Table(
        {name: list(cells) * (300 // len(cells)) for name, cells in columns.items()},
        kinds={"story": "text", "brief": "text"},
    )
    learner = Learner(table, CLASSES, hiding=policy, always_show=["brief"])
    for query in answer(learner, lambda query: (query.shown.get("a") or 0) > 0, 100):
        assert any(query.shown.get(name) is not None for name in "abc")
        assert ("story" in query.hidden) == bool(query.hidden)
        assert "brief" in query.shown


@pytest.mark.parametrize("model", [None, GaussianNB()])
def test_the_model_trains_on_what_was_shown(answer, model):
    values = normal(300, 4) @ np.triu(np.ones((4, 4)))
    learner = Learner(values, CLASSES, hiding="rotate", model=model)
    queries = answer(learner, first_shown, 30)
    features = learner.encode(values).astype(float)
    seen = [learner.encode_query(query) for query in queries]
    expected = (model or LogisticRegression(tol=1e-10)).fit(seen, list(map(first_shown, queries)))
    assert learner.predict_proba(values) == pytest.approx(
        expected.predict_proba(features), abs=1e-4
    )


@pytest.mark.parametrize(("columns", "slips"), [(2, 0), (8, 0), (8, 0.15), (200, 0)])
def test_adaptive_takes_away_the_one_cue_even_of_someone_who_slips(answer, columns, slips):
    flipped = np.random.default_rng(1).random(1000) < slips
    learner = Learner(normal(1000, columns), CLASSES)
    later = answer(learner, lambda query: first_shown(query) ^ flipped[query.row], 200)[100:]
    assert 0.7 < masked(later) < 0.97
    assert all("x0" in query.hidden for query in later if query.hidden)


def test_adaptive_judges_each_annotator_on_their_own(answer):
    learner, hasty, careful = Learner(normal(1000, 6), CLASSES), [], []
    for _ in range(100):
        hasty += answer(learner, first_shown, 1, "hasty")
        careful += answer(learner, weighing, 1, "careful")
    assert masked(hasty[40:]) > 0.75
    assert masked(careful[40:]) == 0


def test_adaptive_notices_a_change_in_either_direction(answer):
    learner = Learner(normal(2000, 6), CLASSES)
    assert masked(answer(learner, weighing, 100)[50:]) == 0
    assert masked(answer(learner, first_shown, 150)[100:]) > 0.7
    assert masked(answer(learner, weighing, 450)[350:]) == 0


def test_adaptive_with_five_classes(answer):
    values, cuts = normal(1000, 5), [-0.8, -0.25, 0.25, 0.8]

    def share_masked(score):
        queries = answer(
            Learner(values, range(5)), lambda q: np.digitize(score(q.shown), cuts), 100
        )
        return masked(queries[60:])

    assert share_masked(lambda shown: next(iter(shown.values()))) > 0.7
    assert share_masked(lambda shown: sum(shown.values()) / 2) == 0


def test_adaptive_hides_nothing_in_vain(answer):
    queries = answer(Learner(normal(200, 4), CLASSES, always_show=["x0"]), first_shown, 60)
    assert masked(queries) == 0
    assert "x0 decides, and must be shown" in str(queries[-1].reason)


def test_hiding_teaches_the_other_cues(answer):
    values = normal(2000, 5)
    truth = values @ [1, 0.8, 0.6, 0.4, 0.2] > 0
    accuracies = {}
    for hiding in ("none", "adaptive"):
        learner = Learner(values, CLASSES, hiding=hiding)
        answer(learner, first_shown, 200)
        accuracies[hiding] = np.mean(learner.predict(values) == truth)
    # One cue is right on 1 - arccos(1 / |weights|) / π of the rows.
    assert accuracies["none"] == pytest.approx(1 - np.arccos(2.2**-0.5) / np.pi, abs=0.03)
    assert accuracies["adaptive"] > accuracies["none"] + 0.05


@pytest.mark.parametrize("seed", range(4))
def test_a_first_cue_that_seldom_says_yes_makes_yes_rare(answer, seed):
    values = np.random.default_rng(seed).normal(size=(2000, 5))
    learner = Learner(values, CLASSES, seed=seed)
    learner.teach([values[:, 0].argmin(), values[:, 0].argmax()], CLASSES)
    answer(learner, lambda q: q.shown["x0"] > 1.28 if "x0" in q.shown else first_shown(q), 200)
    # The first cue says yes to a tenth of the rows, and each of the others to half.
    assert 0.07 < learner.predict(values).mean() < 0.2


def test_a_policy_of_ones_own_is_checked_and_a_failure_holds_no_row():
    class HideAll:
        trains_on_shown = True

        def hide(self, case):
            return Mask(case.names)

    learner = Learner(normal(5, 2), CLASSES, hiding=HideAll())
    with pytest.raises(CuedropError, match="Leave at least one shown"):
        learner.ask_batch(2)
    assert learner.pending == ()
    with pytest.raises(CuedropError, match="above 0 and at most 1"):
        Adaptive(checks=0)
