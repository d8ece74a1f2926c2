"""Which class a shortlist ranks by, unless the user names one."""

import pytest

from cuedrop.learning.classes import favoured_class


@pytest.mark.parametrize(
    "classes",
    [
        ["approve", "decline"],
        ["Approved", "disapproved"],
        ["ACCEPTED", "waiting", "rejected"],
        ["hire", "no_hire"],
        ["hire", "don't hire"],
        ["admitted", "non-admitted"],
        ["invite to interview", "do not interview"],
        ["short-listed", "not shortlisted"],
        ["grant", "grant refused"],
        ["passed interview", "failed interview"],
        ["good risk", "bad risk"],
        ["call back", "reject"],
        ["yes", "no"],
    ],
)
def test_a_favourable_name_is_found_in_any_place(classes):
    assert favoured_class(classes, False) == favoured_class(classes[::-1], False) == classes[0]
    assert favoured_class(classes, True) == classes[0]


@pytest.mark.parametrize(
    "classes", [["no", "yes"], [0, 1], ["passive", "active"], ["reject", "hire", "interview"]]
)
def test_without_just_one_such_name_it_is_the_last(classes):
    assert favoured_class(classes, False) == classes[-1]


def test_of_ordered_classes_it_is_never_a_middle_one():
    assert favoured_class(["poor", "good", "excellent"], True) == "excellent"
