import pytest

from cuedrop import CuedropError, Dropout
from cuedrop.projects import Guide, Project, read_guide


class OwnPolicy:
    trains_on_shown = False

    def hide(self, case):
        raise NotImplementedError


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"classes": ["yes"]}, "two or more"),
        ({"classes": ["yes", "YES "]}, "two or more"),
        ({"classes": "yes,no"}, "a list"),
        ({"sampler": "entropi"}, "Did you mean 'entropy'"),
        ({"hiding": "rotat"}, "Did you mean 'rotate'"),
        ({"hiding": OwnPolicy()}, "holds no code"),
        ({"budget": 0}, "whole number from 1"),
        ({"second_opinion": 10}, "share from 0 to 1"),
        ({"exclude": ["incom"]}, "Did you mean 'income'"),
        ({"exclude": ["age"], "always_show": ["age"]}, "Name it once"),
        ({"base_rate": {"approved": 0.3}}, "Did you mean 'approve'"),
        ({"base_rate": {"approve": 3}}, "rate"),
        ({"truth_column": "home"}, "Unknown class"),
        ({"truth_column": "home", "always_show": ["home"]}, "one role"),
        ({"guide": Guide(units={"incom": "€"})}, "Did you mean 'income'"),
        ({"bugdet": 3}, "Did you mean 'budget'"),
    ],
)
def test_bad_settings_make_no_file(start, tmp_path, settings, message):
    with pytest.raises(CuedropError, match=message):
        start(**settings)
    assert not list(tmp_path.iterdir())


def test_settings_are_kept_with_names_as_the_table_spells_them(start):
    project = start(hiding=Dropout(angle=10.0), never_show=" AGE", base_rate={"Approve": 0.3})
    with Project.open(project.path) as again:
        settings = again.settings
    assert settings.hiding == Dropout(angle=10.0)
    assert (settings.never_show, settings.base_rate) == (("age",), {"approve": 0.3})


def test_the_id_column_is_shown_but_is_no_feature(start, label):
    project = start(id_column="age")
    assert all("age" in card.shown for card in label(project, 12))
    assert "age" not in project.insights().weights


def test_a_change_reaches_a_project_that_is_open_elsewhere(start, label):
    project = start()
    assert any(card.hidden for card in label(project, 5))
    with Project.open(project.path) as other:
        other.configure(hiding="none", classes=["approve", "decline"])
        with pytest.raises(CuedropError, match="cannot change"):
            other.configure(exclude=["age"])
    assert not any(card.hidden for card in label(project, 5))


def test_a_guide_is_read_from_toml(tmp_path):
    path = tmp_path / "guide.toml"
    path.write_text(
        'title = "Loans"\n[columns.income]\nunit = "€"\ndescription = "A year"\n'
        '[classes]\napprove = "Will repay"\n',
        encoding="utf-8-sig",
    )
    assert read_guide(path) == Guide(
        title="Loans",
        descriptions={"income": "A year"},
        units={"income": "€"},
        classes={"approve": "Will repay"},
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", "In the guide"),
        ("guideline = 'x'", "Did you mean 'guidelines'"),
        ("[columns.age]\nunits = 'x'", "Did you mean 'unit'"),
        ("[columns]\nage = 'x'", r"Write \[columns.age\]"),
        ("title = 3", "quotes"),
    ],
)
def test_a_bad_guide_says_what_is_wrong(tmp_path, text, message):
    (tmp_path / "guide.toml").write_text(text)
    with pytest.raises(CuedropError, match=message):
        read_guide(tmp_path / "guide.toml")


def test_a_change_of_hiding_leaves_the_model_of_past_answers_alone(start, label, loans):
    project = start()
    label(project, 30)
    before = project.predict_proba(loans)
    for hiding in ("none", "adaptive"):
        project.configure(hiding=hiding)
        assert project.predict_proba(loans) == pytest.approx(before)


def test_a_protected_column_is_neither_shown_nor_learned_from(start, label, loans):
    project = start(protected="income")
    assert not any("income" in card.columns for card in label(project, 20))
    without = {name: cells for name, cells in loans.items() if name != "income"}
    assert project.predict_proba(without) == pytest.approx(project.predict_proba(loans))
