import numpy as np
import polars as pl
import pyarrow as pa
import pytest

from cuedrop import CuedropError, Learner, Table
from cuedrop.learning import Mask

CLASSES = ["no", "yes"]


def asked(queries):
    return [(query.row, query.hidden) for query in queries]


def test_it_learns_a_rule_from_sixty_answers(frame, truth, answer):
    learner = Learner(frame, CLASSES)
    answer(learner, truth, 60)
    assert np.mean(learner.predict(frame) == truth) > 0.95


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas, Table])
def test_every_kind_of_frame_gives_the_same_run(frame, truth, answer, convert):
    numbers = frame.drop(columns="size")
    one, other = (Learner(data, CLASSES, hiding="rotate") for data in (numbers, convert(numbers)))
    assert asked(answer(one, truth, 15)) == asked(answer(other, truth, 15))


def test_one_seed_fixes_a_run_with_ties_and_another_changes_it(answer):
    flags = np.random.default_rng(0).integers(0, 2, (80, 3)).astype(float)
    labels = flags[:, 0].astype(int).tolist()
    runs = [asked(answer(Learner(flags, [0, 1], seed=seed), labels, 30)) for seed in (5, 5, 6)]
    assert runs[0] == runs[1] != runs[2]


def test_a_query_shows_typed_values_and_text_as_written():
    table = {"pay": ["$52,000.00", "?", "$7.50"], "code": ["007", "010", "011"], "x": [1, 2, 4]}
    learner = Learner(Table(table, kinds={"code": "id"}), CLASSES, never_show=["x"])
    query = learner.ask(row=0)
    assert query.shown == {"pay": 52000, "code": "007"}
    assert query.display == {"pay": "$52,000.00", "code": "007"}
    assert query.hidden == ("x",)
    assert learner.ask(row=1).shown["pay"] is None


def test_a_query_displays_in_a_notebook_without_markup_or_hidden_values():
    table = {"<b>": ["<i>", "plain", "<i>"], "secret": [4711, 2, 3]}
    html = Learner(table, CLASSES, never_show=["secret"]).ask(row=0)._repr_html_()
    assert "&lt;b&gt;" in html
    assert "&lt;i&gt;" in html
    assert "4711" not in html


def test_columns_keep_their_roles(frame, truth, answer):
    roles = {"always_show": [" AGE"], "never_show": ["debt"], "exclude": ["home"]}
    learner = Learner(frame, CLASSES, hiding="rotate", **roles)
    for query in answer(learner, truth, 30):
        assert "age" in query.shown
        assert "debt" in query.hidden
        assert {*query.shown, *query.hidden} == {"income", "debt", "age", "size"}
    assert learner.attributes == ("income", "debt", "age", "size")
    assert learner.reveal(learner.ask()).hidden == ("debt",)


def test_revising_and_retracting_leave_the_model_of_the_final_answers(frame, truth):
    changed, direct = (Learner(frame, CLASSES, hiding="none") for _ in range(2))
    for row in range(20):
        direct.tell(direct.ask(row=row), truth[row])
        query = changed.ask(row=row)
        changed.tell(query, "yes")
        changed.revise(query, truth[row])
    extra = changed.ask(row=50)
    changed.tell(extra, "no")
    changed.predict(frame)
    changed.retract(extra)
    assert changed.predict_proba(frame) == pytest.approx(direct.predict_proba(frame), abs=1e-6)
    assert changed.pending == (extra,)


def test_a_skipped_row_goes_to_others_and_a_released_one_to_anybody():
    learner = Learner({"x": [1, 2]}, CLASSES)
    skipped, released = learner.ask_batch(2, annotator="a")
    learner.skip(skipped)
    learner.release(released)
    assert [query.row for query in learner.ask_batch(5, annotator="a")] == [released.row]
    assert learner.ask(annotator="b").row == skipped.row


def test_taught_rows_are_not_asked_but_can_get_a_second_opinion():
    learner = Learner({"x": [1, 2, 3]}, CLASSES)
    learner.teach([0, 2], ["no", "yes"])
    assert [query.row for query in learner.ask_batch(3)] == [1]
    assert learner.ask(annotator="b", row=2).row == 2


@pytest.mark.parametrize("hiding", ["none", "dropout", "rotate", "adaptive"])
def test_a_restored_learner_continues_as_the_unbroken_one(frame, answer, hiding):
    def first_shown(query):
        numbers = [query.shown[name] for name in ("income", "age") if name in query.shown]
        return CLASSES[bool(numbers) and numbers[0] > 47]

    unbroken, resumed = (Learner(frame, CLASSES, hiding=hiding) for _ in range(2))
    unbroken.teach(0, "no")
    answer(unbroken, first_shown, 45)
    resumed.restore(unbroken.records(), unbroken.taught)
    assert asked(answer(resumed, first_shown, 40)) == asked(answer(unbroken, first_shown, 40))


def test_three_classes_and_one_that_never_comes(answer):
    values = np.random.default_rng(0).normal(size=(300, 3))
    labels = [["low", "mid", "high"][band] for band in np.digitize(values[:, 0], [-0.5, 0.5])]
    learner = Learner(values, ["low", "mid", "never", "high"], sampler="margin", hiding="none")
    answer(learner, labels, 60)
    chances = learner.predict_proba(values)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert not chances[:, 2].any()
    assert np.mean(learner.predict(values) == labels) > 0.85


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"classes": ["yes"]}, "two or more"),
        ({"classes": "yes,no"}, "must be a list"),
        ({"sampler": "entropi"}, "Did you mean 'entropy'"),
        ({"hiding": "some"}, "none, dropout"),
        ({"never_show": ["incom"]}, "Did you mean 'income'"),
        ({"never_show": ["age"], "always_show": ["age"]}, "Name it once"),
        ({"exclude": ["income", "debt", "age", "home", "size"]}, "No attribute"),
        ({"base_rate": {"yes": 30}}, r"not in \(0, 1\)"),
        ({"base_rate": {"yes": 0.3, "no": 0.3}}, "add up to 60%"),
        ({"model": "forest"}, "logistic, boosting"),
        ({"model": object()}, "predict_proba"),
        ({"costs": {"yes": 0}}, "above 0"),
        ({"base_rate": {"yes": (0.3, 0.1)}}, "from low to high"),
        ({"seed": -1}, "0 or more"),
    ],
)
def test_a_wrong_setting_names_its_mend(frame, settings, words):
    with pytest.raises(CuedropError, match=words):
        Learner(frame, **{"classes": CLASSES, **settings})


def test_a_wrong_call_changes_nothing(frame):
    learner = Learner(frame, CLASSES)
    query = learner.ask()
    for call, words in [
        (lambda: learner.tell(query, "maybe"), "not one of the classes"),
        (lambda: learner.tell(99, "no"), "no query 99"),
        (lambda: learner.revise(query, "no"), "Answer it first"),
        (lambda: learner.ask(row=200), "from 0 to 199"),
        (lambda: learner.teach([1, 2], ["no", "maybe"]), "not one of the classes"),
        (lambda: learner.predict(frame), "no model yet"),
    ]:
        with pytest.raises(CuedropError, match=words):
            call()
    assert learner.pending == (query,)
    assert len(learner.ask_batch(500)) == 199


def test_costs_move_the_decision_and_leave_the_probabilities():
    values = np.random.default_rng(0).normal(size=(200, 1))
    labels = np.where(values[:, 0] + np.random.default_rng(1).normal(size=200) > 1, "yes", "no")
    plain, costly = (Learner(values, CLASSES, costs=costs) for costs in (None, {"yes": 4}))
    for learner in (plain, costly):
        learner.teach(range(200), labels)
    chances = plain.predict_proba(values)[:, 1]
    assert costly.predict_proba(values)[:, 1] == pytest.approx(chances)
    assert (costly.predict(values) == "yes").tolist() == (chances > 1 / 5).tolist()
    assert (costly.predict(values) != plain.predict(values)).any()


def test_added_rows_are_asked_about_and_their_new_levels_are_learned(answer):
    learner = Learner({"home": ["own", "rent"] * 5}, CLASSES, hiding="none")
    rule = {"own": "yes", "rent": "no", "boat": "yes", "tent": "no"}
    answer(learner, lambda query: rule[query.shown["home"]], 10)
    learner.add_rows({"home": ["boat", "tent"] * 5})
    asked = answer(learner, lambda query: rule[query.shown["home"]], 10)
    assert sorted(query.row for query in asked) == list(range(10, 20))
    assert learner.predict({"home": list(rule)}).tolist() == list(rule.values())


def test_a_policy_may_choose_the_row_with_its_mask_and_knows_who_is_asked(frame):
    class OldestWithoutAge:
        trains_on_shown = True

        def choose(self, turn, count):
            rows = turn.situation.open_rows
            oldest = rows[np.argsort(-frame["age"].to_numpy()[rows])[:count]]
            hidden = ("age",) if turn.situation.annotator == "ann" else ()
            return [(row, Mask(hidden)) for row in oldest]

        def hide(self, case):
            return Mask()

    learner = Learner(frame, CLASSES, hiding=OldestWithoutAge())
    ann, bob = learner.ask("ann"), learner.ask("bob")
    assert (ann.hidden, bob.hidden) == (("age",), ())
    assert frame["age"][[ann.row, bob.row]].tolist() == frame["age"].nlargest(2).tolist()
