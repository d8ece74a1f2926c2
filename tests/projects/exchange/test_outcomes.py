import numpy as np
import polars as pl
import pytest

from cuedrop import CuedropError, Project, read_table
from cuedrop.tables import write_table

OTHER = {"approve": "decline", "decline": "approve"}


@pytest.fixture
def tell(loans, truth):
    """Add the true outcomes of some rows."""

    def add(project, rows):
        told = {"row": list(rows), "repaid": [truth[row] for row in rows]}
        return project.add_outcomes(told, label="repaid")

    return add


def sides(project):
    return project.predictions()["split"].to_list()


def test_outcomes_in_other_words_are_mapped_added_once_and_corrected(start, cli, tmp_path):
    project, path = start(id_column="ref", holdout=0), tmp_path / "outcomes.csv"
    command = ["outcomes", project.path, path, "--label", "repaid"]
    path.write_text("ref,repaid\n00007,Yes\n00003,no\n00004,open\n00005,\n")
    assert "--map Yes=CLASS,no=CLASS,open=CLASS" in cli(*command).err
    command += ["--map", "yes=approve,no=decline,open="]
    assert cli(*command).out.startswith("New outcomes: 2. Corrected: 0. Already known: 0.")
    path.write_text("ref,repaid\n00007,yes\n00003,yes\n00004,no\n")
    assert cli(*command).out.startswith("New outcomes: 1. Corrected: 1. Already known: 1.")
    known = project.predictions().drop_nulls("outcome").select("ref", "outcome", "split").rows()
    assert known == [
        ("00003", "approve", "taught"),
        ("00004", "decline", "taught"),
        ("00007", "approve", "taught"),
    ]
    assert (project.summary().answers, project.summary().people) == (0, ())


@pytest.mark.parametrize(
    ("data", "mapping", "message"),
    [
        ({"ref": ["00001", "99999"], "y": ["approve"] * 2}, None, "no row with ref '99999'"),
        ({"ref": ["00001"] * 2, "y": ["approve", "decline"]}, None, "'00001' has two outcomes"),
        ({"ref": ["00001"], "y": ["yes"]}, {"yes": "aprove"}, "Did you mean 'approve'"),
        ({"ref": ["00001"], "y": [None]}, None, "holds no outcomes"),
        ({"y": ["approve"]}, None, "Cannot tell which"),
    ],
)
def test_bad_outcomes_add_nothing(start, data, mapping, message):
    project = start(id_column="ref", holdout=0)
    with pytest.raises(CuedropError, match=message):
        project.add_outcomes(data, label="y", mapping=mapping)
    assert project.summary().taught == 0


def test_unknown_words_are_listed_for_a_program(start):
    with pytest.raises(CuedropError, match="--map True=CLASS,False=CLASS "):
        start().add_outcomes({"row": [0, 1, 2], "y": [True, False, True]}, label="y")


def test_without_an_id_column_rows_are_found_by_their_values(start, loans, truth):
    project = start(holdout=0)
    some = pl.DataFrame(loans | {"y": truth}).sort("income")[::3].select("income", "debt", "y")
    assert project.add_outcomes(some, label="y").added == 100
    known = project.predictions().drop_nulls("outcome")
    assert sorted(known.select("income", "debt", "outcome").rows()) == sorted(some.rows())


@pytest.mark.parametrize("count", [120, 300])
def test_the_split_depends_neither_on_batches_nor_on_corrections(start, label, tell, truth, count):
    whole, piecemeal = start("whole"), start("piecemeal")
    asked = [card.row for card in label(whole, 40)]
    label(piecemeal, 40)
    rows = [*asked, *(row for row in range(300) if row not in asked)][:count]
    tell(whole, rows)
    for batch in np.array_split(np.random.default_rng(1).permutation(rows), 7):
        tell(piecemeal, batch.tolist())
    before = sides(whole)
    assert sides(piecemeal) == before
    assert 0.35 < [before[row] for row in rows[40:]].count("taught") / (count - 40) < 0.65
    flipped = {"row": rows, "y": [OTHER[truth[row]] for row in rows]}
    assert whole.add_outcomes(flipped, label="y").corrected == count
    assert sides(whole) == before


def test_asked_rows_are_scored_only_as_part_of_a_fair_sample(start, label, tell, cli):
    project = start()
    asked = [card.row for card in label(project, 60)]
    result = tell(project, asked)
    assert (result.taught, result.held_out, result.set_aside) == (60, 0, 0)
    assert "60 taught and 0 held out" in cli("status", project.path).out
    assert project.summary().people[0].accuracy.count == 60
    tell(project, range(300))
    unasked = start("unasked")
    tell(unasked, range(300))
    assert sides(project) == sides(unasked)


def test_nothing_about_a_held_out_row_reaches_the_model(start, label, tell, loans, truth):
    project = start()
    cards = label(project, 40)
    tell(project, range(300))
    before, found = project.predict_proba(loans), sides(project)
    cards = [card for card in cards if found[card.row] == "held out"]
    for card in cards:
        project.revise(card, OTHER[truth[card.row]], annotator="ann")
    flipped = {"row": [card.row for card in cards], "y": [OTHER[truth[c.row]] for c in cards]}
    assert project.add_outcomes(flipped, label="y").corrected > 5
    assert project.predict_proba(loans) == pytest.approx(before)


def test_holding_out_every_outcome_teaches_none_and_leaves_the_model_answers(start, label, tell):
    project = start(holdout=1.0)
    label(project, 30)
    result = tell(project, range(75))
    assert result.taught == 0
    assert result.held_out >= 75 - 15
    assert tell(project, range(300)).taught == 0
    assert set(project.training_set()["origin"]) == {"direct"}
    assert 8 < len(project.training_set()) < 22


def test_a_pending_row_can_still_be_answered_and_a_known_one_is_not_asked(start, label, tell):
    project = start()
    card = project.ask(annotator="ann")
    left = (card.row + 1) % 300
    tell(project, [row for row in range(300) if row != left])
    assert [one.row for one in label(project, 2)] == [card.row, left]


@pytest.mark.parametrize("holdout", [0, 0.5, 1])
def test_suggested_rows_are_taught_and_drawn_ones_held_out(start, label, tell, holdout):
    project = start(holdout=holdout)
    label(project, 30)
    suggested = project.suggest_lookups(20)["row"]
    assert project.suggest_lookups(20)["row"].equals(suggested)
    drawn = project.draw_lookups(40)["row"]
    assert project.draw_lookups(40)["row"].equals(drawn)
    assert len({*suggested, *drawn}) == 60
    with Project.open(project.path) as reopened:
        tell(reopened, [*suggested, *drawn])
    found = sides(project)
    assert [found[row] for row in (*suggested, *drawn)] == ["taught"] * 20 + ["held out"] * 40
    assert {*project.suggest_lookups(20)["row"], *project.draw_lookups(9)["row"]}.isdisjoint(drawn)


@pytest.mark.parametrize("name", ["age", "row", "outcome"])
def test_a_list_to_look_up_is_filled_in_and_added(start, loans, truth, cli, tmp_path, name):
    project = start(data={key.replace("age", name): cells for key, cells in loans.items()})
    path = tmp_path / "look-up.csv"
    printed = cli("outcomes", project.path, "--suggest", 30).out.split()
    assert cli("outcomes", project.path, "--suggest", 30, "--out", path).code == 0
    listed = read_table(path).written()
    assert printed == ["row", *listed["row"]]
    filled = listed.with_columns(outcome=pl.Series(truth).gather(listed["row"].cast(int)))
    write_table(filled.sort("outcome"), path)
    assert "teaches 30" in cli("outcomes", project.path, path, "--label", "outcome").out
    known = project.predictions().with_row_index("n").drop_nulls("split")
    assert known["outcome_2" if name == "outcome" else "outcome"].to_list() == [
        truth[row] for row in known["n"]
    ]


@pytest.mark.parametrize(
    "flags", [[], ["x.csv"], ["--suggest", 0], ["--draw", 5, "--suggest", 5], ["--draw", -1]]
)
def test_the_command_wants_one_clear_job(start, cli, flags):
    assert cli("outcomes", start().path, *flags).code == 2


def test_a_truth_column_in_other_words_is_mapped_in_later_files_too(start, loans, truth):
    words = [{"approve": "yes", "decline": "no"}[one] for one in truth]
    table = pl.DataFrame(loans | {"repaid": words[:20] + ["open"] * 180 + words[200:]})
    began = {"data": table[:200].to_dict(as_series=False), "truth_column": "repaid"}
    with pytest.raises(CuedropError, match="--map"):
        start(**began)
    mapping = {"yes": "approve", "no": "decline", "open": None}
    project = start(**began, id_column="ref", mapping=mapping)
    project.add_rows(table[200:])
    project.add_outcomes({"ref": ["00020"], "repaid": [words[20]]}, label="repaid")
    assert project.predictions()["outcome"].to_list() == truth[:21] + [None] * 179 + truth[200:]


def test_the_models_own_guesses_are_no_outcomes(start, label):
    project = start(id_column="ref")
    label(project, 10)
    with pytest.raises(CuedropError, match="own guesses"):
        project.add_outcomes(project.predictions(), label="prediction")
