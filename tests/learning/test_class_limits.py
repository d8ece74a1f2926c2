import pytest

from cuedrop import CuedropError, Learner, Project, audit_decisions, load_model, simulate

DOORS = {
    "learner": lambda table, classes, path: Learner(table, classes),
    "project": lambda table, classes, path: Project.create(path, table, classes).close(),
    "simulate": lambda table, classes, path: simulate(table | {"y": classes * 6}),
    "audit": lambda table, classes, path: audit_decisions(table, label=classes * 6),
}


def table_for(classes):
    return {"x": [n * 7 % 13 + 0.5 for n in range(6 * len(classes))]}


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize(
    ("classes", "message"),
    [([f"c{n}" for n in range(101)], "over 100"), (["no", "y" * 201], "201 characters")],
)
def test_too_many_classes_or_too_long_a_name_is_refused(door, classes, message, tmp_path):
    with pytest.raises(CuedropError, match=message):
        DOORS[door](table_for(classes), classes, tmp_path / "p.cuedrop")


def test_the_limits_themselves_are_allowed():
    classes = [f"{n:0200}" for n in range(100)]
    assert len(Learner(table_for(classes), classes).classes) == 100


def test_a_stored_project_past_the_limits_goes_on(tmp_path, monkeypatch):
    classes = ["a", "b", "c"]
    Project.create(tmp_path / "p.cuedrop", table_for(classes), classes).close()
    monkeypatch.setattr("cuedrop.learning.classes.MOST_CLASSES", 2)
    with Project.open(tmp_path / "p.cuedrop") as project:
        project.configure(budget=10)
        for label in classes:
            project.tell(project.ask(), label)
        project.export(model=tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").classes_.tolist() == classes
