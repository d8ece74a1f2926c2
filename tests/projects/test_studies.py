"""Consent, practice rows and confidence ratings."""

import pytest

from cuedrop import CuedropError, Project
from cuedrop.projects import ConsentError, DoneError, NotYoursError

TABLE = {
    name: [(row * step) % 23 for row in range(20)]
    for name, step in zip("abcd", (1, 3, 5, 7), strict=True)
}


@pytest.fixture
def start(tmp_path):
    projects = []

    def create(table=TABLE, **settings):
        path = tmp_path / f"{len(projects)}.cuedrop"
        projects.append(Project.create(path, table, ["no", "yes"], **settings))
        return projects[-1]

    yield create
    for project in projects:
        project.close()


def answer(project, count, annotator="Ann"):
    cards = []
    for _ in range(count):
        card = project.ask(annotator=annotator)
        cards.append(project.tell(card, ["no", "yes"][card.row % 2], annotator=annotator))
    return cards


def test_nobody_gets_a_row_before_accepting_the_present_consent_text(start):
    project = start(consent="We time your answers.")
    with pytest.raises(ConsentError):
        project.ask(annotator="Ann")
    first = project.consent(annotator="Ann")
    assert project.consent(annotator="ann") == first
    answer(project, 1)
    project.configure(consent="We time your answers, and publish them.")
    for name in ("Ann", "Bo"):
        with pytest.raises(ConsentError):
            project.ask(annotator=name)
    second = project.consent(annotator="Ann")
    answer(project, 1)
    with Project.open(project.path) as reopened:
        times = reopened.labels()["consented_at"].to_list()
    assert times == [time.isoformat(timespec="milliseconds") for time in (first, second)]


def test_practice_is_the_same_for_everyone_and_counts_nowhere(start):
    settings = {"hiding": "rotate", "budget": 6}
    project, plain = start(practice=3, **settings), start(**settings)
    ann, bo = answer(project, 3), answer(project, 3, "Bo")
    assert [(card.row, card.hidden) for card in ann] == [(card.row, card.hidden) for card in bo]
    assert [(c.practice, c.number, len(c.hidden)) for c in ann] == [
        (True, 1, 0),
        (True, 2, 2),
        (True, 3, 0),
    ]
    assert (project.summary().answers, project.progress(annotator="Ann").answered) == (0, 0)
    assert project.labels().is_empty()
    assert project.labels(every_query=True)["origin"].to_list() == ["practice"] * 6
    with pytest.raises(CuedropError, match="no model yet"):
        project.predict(TABLE)
    with pytest.raises(NotYoursError):
        project.card(ann[0], annotator="Bo")
    assert answer(project, 6)[0].row == answer(plain, 1)[0].row
    with pytest.raises(DoneError):
        project.ask(annotator="Ann")


def test_practice_goes_on_after_reopening_and_can_be_undone(start):
    project = start(practice=2)
    (first,) = answer(project, 1)
    with Project.open(project.path) as reopened:
        reopened.skip(reopened.ask(annotator="Ann"), annotator="Ann")
        assert not reopened.ask(annotator="Ann").practice
        reopened.retract(first, annotator="Ann")
        assert reopened.ask(annotator="Ann").id == first.id


def test_what_was_seen_in_practice_stays_seen(start):
    project = start(
        {name: values[:2] for name, values in TABLE.items()}, practice=1, hiding="rotate"
    )
    practice, *counted = answer(project, 3)
    assert {card.row == practice.row: bool(card.hidden) for card in counted} == {
        True: False,
        False: True,
    }


def test_importing_an_export_takes_no_practice_answer_for_an_opinion(start):
    project, other = start(practice=2), start()
    answer(project, 3)
    export = project.labels(every_query=True)
    assert other.import_answers(export, label="label", annotator="annotator") == 1


def test_a_rating_is_exported_and_goes_when_its_answer_changes(start):
    project = start(confidence=True)
    rated = project.tell(project.ask(), "yes", confidence=4)
    changed = project.rate(project.tell(project.ask(), "no"), 2)
    assert (rated.confidence, changed.confidence) == (4, 2)
    project.revise(changed, "yes")
    assert project.labels()["confidence"].to_list() == [4, None]


@pytest.mark.parametrize("rating", [0, 6, 2.5, True, "3"])
def test_a_bad_rating_is_refused_and_saves_nothing(start, rating):
    project = start(confidence=True)
    with pytest.raises(CuedropError, match="from 1 to 5"):
        project.tell(project.ask(), "yes", confidence=rating)
    assert project.labels().is_empty()


@pytest.mark.parametrize(
    "settings", [{"consent": " \n"}, {"consent": "x" * 20_001}, {"practice": -1}]
)
def test_a_bad_setting_is_refused(start, settings):
    with pytest.raises(CuedropError, match=f"The setting {next(iter(settings))} must be"):
        start(**settings)
