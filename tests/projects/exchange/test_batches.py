import polars as pl
import pytest

from cuedrop import CuedropError, Project, audit_decisions
from cuedrop.projects import DoneError

pytestmark = pytest.mark.filterwarnings("ignore:Column:cuedrop.tables.TableWarning")


@pytest.fixture
def rows(loans):
    return pl.DataFrame(loans)


@pytest.fixture
def project(start, rows):
    return start(data=rows[:200].to_dict(as_series=False), id_column="ref")


def known(project):
    return dict(project.predictions().drop_nulls("outcome").select("ref", "outcome").rows())


def test_withdrawn_rows_leave_the_model_as_it_was_and_their_answers_in_the_export(
    project, rows, label, truth
):
    label(project, 25)
    before, names = project.predict_proba(rows), project.insights().weights.keys()
    wrong = rows[200:].with_columns(pl.col("income") * 1000, home=pl.lit("boat"), age=None)
    batch = project.add_rows(wrong).batch
    project.import_answers({"row": range(200, 220), "bob": truth[200:220]}, label="bob")
    project.add_outcomes({"row": [250], "y": ["approve"]}, label="y")
    assert project.predict_proba(rows) != pytest.approx(before, abs=0.01)

    done = project.withdraw(batch)
    assert (done.rows, done.outcomes) == (100, 1)
    with Project.open(project.path) as reopened:
        for one in (project, reopened):
            assert one.predict_proba(rows) == pytest.approx(before, abs=1e-6)
    assert project.insights().weights.keys() == names
    assert project.summary().rows == len(project.predictions()) == len(project.consensus()) == 200
    gone = project.labels().filter(status="withdrawn")
    assert gone["income"].cast(float).to_list() == wrong["income"][:20].to_list()
    assert [one.annotator for one in project.audit()] == ["ann"]
    assert [one.annotator for one in audit_decisions(project.labels(), label="label")] == ["ann"]
    assert project.import_answers(project.labels(), label="label") == 0


def test_withdrawn_rows_are_not_asked_and_their_ids_are_free_again(start, rows, label):
    project = start(data=rows[:5].to_dict(as_series=False), id_column="ref")
    label(project, 5)
    project.add_rows(rows[5:8].with_columns(pl.col("income") * 1000))
    held = project.ask(annotator="ann")
    project.withdraw(1)
    with pytest.raises(DoneError):
        project.ask(annotator="ann")
    project.tell(held, "approve", annotator="ann")
    assert project.summary().answers == 5
    with pytest.raises(CuedropError, match="no row with ref '00005', apart from any that were"):
        project.add_outcomes({"ref": ["00005"], "y": ["approve"]}, label="y")
    assert project.add_rows(rows[5:8]).added == 3
    assert project.ask(annotator="ann").row in (8, 9, 10)


def test_adding_the_file_again_undoes_a_withdrawal(project, rows, truth):
    project.add_rows(rows[200:])
    project.import_answers({"row": range(190, 230), "bob": truth[190:230]}, label="bob")
    before = project.predictions()
    project.withdraw(1)
    assert project.add_rows(rows[200:].reverse()).added == 100
    assert project.predictions().equals(before)


def test_what_a_later_file_said_too_stays(project, rows):
    project.add_rows(rows[200:250])
    project.add_rows(rows[230:])
    assert project.withdraw(1).rows == 30
    assert project.withdraw(2).rows == 70
    assert project.withdraw(2).rows == 0


def test_outcomes_go_back_to_what_the_other_files_said(project, label):
    label(project, 10)
    files = [{"00001": "approve", "00002": "approve"}, {"00001": "decline"}, {"00002": "approve"}]
    for said in files:
        project.add_outcomes({"ref": list(said), "y": list(said.values())}, label="y")
    with pytest.warns(UserWarning, match="given before, as batch 1"):
        project.add_outcomes({"ref": ["2", "1"], "y": ["APPROVE"] * 2}, label="y")
    assert known(project) == {"00001": "decline", "00002": "approve"}
    project.withdraw(2)
    assert known(project) == files[0]
    project.withdraw(1)
    assert known(project) == files[2]


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_opinions_go_back_in_either_order(project, order):
    files = {1: {3: "approve", 4: "approve"}, 2: {3: "decline"}}
    for said in files.values():
        project.import_answers({"row": list(said), "bob": list(said.values())}, label="bob")
    with pytest.warns(UserWarning, match="given before"):
        assert project.import_answers({"row": [3, 4], "bob": ["approve"] * 2}, label="bob") == 0
    project.withdraw(order[0])
    assert dict(project.labels().select("row", "label").rows()) == files[order[1]]
    project.withdraw(order[1])
    assert project.labels().is_empty()
    assert project.import_answers({"row": [3, 4], "bob": ["approve"] * 2}, label="bob") == 2


def test_withdrawing_corrections_keeps_what_the_person_has_changed_since(project, label):
    first, second = label(project, 2)
    project.revise(first, "approve", annotator="ann")
    project.revise(second, "approve", annotator="ann")
    project.import_answers(project.labels().with_columns(label=pl.lit("decline")), label="label")
    project.retract(second, annotator="ann")
    assert project.withdraw(1).answers == 1
    assert project.labels().select("query_id", "label").rows() == [(first.id, "approve")]


def test_the_command_lists_tries_out_and_withdraws(project, rows, cli, tmp_path):
    path = tmp_path / "week 2.csv"
    rows[200:].write_csv(path)
    assert (
        cli("add", project.path, path, "--dry-run").out == "New rows: 100.\nNothing was changed.\n"
    )
    assert "No file has come in" in cli("withdraw", project.path).out
    cli("add", project.path, path)
    assert project.batches().drop("added_at").rows() == [(1, "rows", "week 2.csv", 100, None)]
    assert "week 2.csv" in cli("withdraw", project.path).out
    assert "There is no batch 2" in cli("withdraw", project.path, 2).err
    assert cli("withdraw", project.path, 1).out == "Batch 1 is withdrawn. Rows taken back: 100.\n"
    assert project.batches()["withdrawn_at"].null_count() == 0


def test_a_dry_run_of_outcomes_tells_what_the_real_one_does(project, truth):
    told = {"row": range(100), "y": truth[:100]}
    expected, revision = (
        project.add_outcomes(told, label="y", dry_run=True),
        project.summary().revision,
    )
    assert (project.summary().taught, project.batches().height, revision) == (0, 0, 2)
    assert str(project.add_outcomes(told, label="y")) == str(expected)
