import pytest

from cuedrop import CuedropError
from cuedrop.projects import OWNER, Project


def test_tokens_outlive_a_restart_and_are_not_in_the_file(start):
    with start() as project:
        tokens = [project.owner_token(), project.owner_token(), project.invite(" ann ")]
    assert not any(token.encode() in project.path.read_bytes() for token in tokens)
    with Project.open(project.path) as again:
        assert [again.authenticate(token) for token in tokens] == [OWNER, OWNER, "ann"]
        assert [again.authenticate(token) for token in ("", tokens[0][:-1], "\ud800")] == [None] * 3


def test_revoking_elsewhere_ends_all_links_frees_the_row_and_keeps_the_answers(start, label):
    project = start()
    tokens = [project.invite("ann"), project.invite("ann"), project.invite("bob")]
    label(project, 1)
    project.ask(annotator="ann")
    with Project.open(project.path) as other:
        other.revoke("ann")
    assert [project.authenticate(token) for token in tokens] == [None, None, "bob"]
    assert project.labels(every_query=True)["status"].to_list() == ["answered", "released"]
    assert project.authenticate(project.invite("ann")) == "ann"
    assert project.authenticate(tokens[0]) is None


@pytest.mark.parametrize("name", ["", "  ", "Owner", "a\nb", "x" * 101])
def test_some_names_cannot_be_invited(start, name):
    with pytest.raises(CuedropError, match="name"):
        start().invite(name)


def test_revoking_a_stranger_suggests_the_nearest(start):
    project = start()
    project.invite("annika")
    with pytest.raises(CuedropError, match="Did you mean 'annika'"):
        project.revoke("anika")


def test_a_name_in_another_case_is_the_same_person(start):
    project = start()
    token = project.invite("Ann Lee")
    with pytest.warns(UserWarning, match="opens the answers of Ann Lee"):
        assert project.authenticate(project.invite("ann  lee")) == project.authenticate(token)
    card = project.ask(annotator="Ann Lee")
    project.tell(card, "approve", annotator="ANN LEE")
    project.import_answers(
        {"row": [7], "who": ["ann lee"], "y": ["approve"]}, label="y", annotator="who"
    )
    assert [(one.name, one.answered, one.imported) for one in project.summary().people] == [
        ("Ann Lee", 1, 1)
    ]
