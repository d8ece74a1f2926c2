import numpy as np
import polars as pl
import pytest

from cuedrop.learning.record.question import Question
from cuedrop.projects import DoneError

ROWS, HARD = 600, 0.25


def sides(project):
    with project.workspace.store.reading() as history:
        return history.outcomes.copy()


class Study:
    """A project that asks only about hard rows, which are a quarter of its table."""

    def __init__(self, start, seed, **settings):
        self.rng = np.random.default_rng(seed)
        self.table = pl.DataFrame({"x": self.rng.permutation(2 * ROWS) / (2 * ROWS)})
        self.is_hard = self.table["x"].to_numpy() < HARD
        self.project = start(str(seed), self.table[:ROWS].to_dict(), seed=seed, **settings)
        self.asked = []

    def ask(self, count):
        with self.project.workspace.writing() as (journal, setup):
            rows = len(setup.table)
            free = np.flatnonzero(journal.history.open_to("ann", rows) & self.is_hard[:rows])
            for row in self.rng.permutation(free)[:count].tolist():
                journal.answer(journal.ask(Question(row, "ann")).id, "approve")
                self.asked.append(row)

    def tell(self, rows):
        self.project.add_outcomes({"row": list(rows), "y": ["approve"] * len(rows)}, label="y")

    def sample(self, count):
        self.tell(self.rng.permutation(ROWS)[:count].tolist())

    def draw(self, count):
        self.tell(self.project.draw_lookups(count)["row"].to_list())


WAYS = {
    "all": lambda s: (s.ask(120), s.tell(range(ROWS))),
    "a sample": lambda s: (s.ask(120), s.sample(240)),
    "asked, then drawn": lambda s: (s.ask(120), s.tell(s.asked), s.draw(100)),
    "drawn, then asked": lambda s: (s.ask(120), s.draw(120), s.tell(s.asked)),
    "asked, then a sample": lambda s: (s.ask(120), s.tell(s.asked), s.sample(200)),
    "a sample, then asked": lambda s: (s.ask(20), s.sample(240), s.ask(70), s.tell(s.asked)),
    "the earlier rows": lambda s: (
        s.ask(100),
        s.project.add_rows(s.table[ROWS:]),
        s.ask(40),
        s.tell(range(ROWS)),
    ),
}


@pytest.mark.parametrize(
    ("way", "holdout"),
    [*((way, 0.5) for way in WAYS), ("asked, then drawn", 0), ("all", 1), ("a sample", 1)],
)
def test_hard_rows_are_as_common_among_the_held_out_as_in_the_table(start, way, holdout):
    held = []
    for seed in range(12):
        WAYS[way](study := Study(start, seed, holdout=holdout))
        held += study.is_hard[list(sides(study.project).held_out)].tolist()
    assert len(held) > 1000
    # Three standard errors. Without the asked rows the share would be 6%.
    assert np.mean(held) == pytest.approx(HARD, abs=3 * np.sqrt(HARD * (1 - HARD) / len(held)))


def test_rows_that_come_in_twos_are_not_scored_on_the_asked_ones_alone(start):
    study = Study(start, 0)
    for first in range(ROWS, ROWS + 80, 2):
        study.project.add_rows(study.table[first : first + 2], alike="new")
    study.ask(170)
    study.tell(study.asked)
    assert sides(study.project).held_out == {}


def test_outcomes_that_avoid_the_asked_rows_are_taught_until_those_come_too(start):
    study = Study(start, 0)
    study.ask(120)
    study.tell(set(range(ROWS)) - set(study.asked))
    assert (len(sides(study.project).taught), sides(study.project).held_out) == (480, {})
    study.tell(study.asked)
    assert len(sides(study.project).held_out) == pytest.approx(300, abs=40)


@pytest.fixture
def visits():
    """60 patients with five visits each, of which the first three have an outcome."""
    rng = np.random.default_rng(0)
    patient = np.arange(300) % 60
    state = np.where(rng.random(60) < 0.5, "approve", "decline")[patient].tolist()
    pulse = (rng.normal(70, 9, 60)[patient] + rng.normal(0, 1, 300)).round(1)
    return {"patient": patient.tolist(), "pulse": pulse.tolist(), "y": state[:180] + [None] * 120}


@pytest.mark.parametrize("when", ["at the start", "later"])
def test_a_patient_is_held_out_whole_and_teaches_nothing(start, visits, when):
    if when == "later":
        project = start(data=visits, group_column="patient", exclude=["y"])
        project.add_outcomes({"row": range(300), "known": visits["y"]}, label="known")
    else:
        project = start(data=visits, group_column="patient", truth_column="y")
    held, taught = (
        {row % 60 for row in side} for side in (sides(project).held_out, sides(project).taught)
    )
    assert (len(held | taught), held & taught) == (60, set())
    assert 20 < len(held) < 40
    project.import_answers({"row": range(180, 240), "ann": visits["y"][:60]}, label="ann")
    assert {row % 60 for row in project.training_set()["row"]} == taught
    for _ in taught:
        assert project.tell(project.ask(), "approve").row % 60 in taught
    with pytest.raises(DoneError):
        project.ask()


def test_a_patients_later_visits_follow_the_earlier_ones(start, visits):
    table = pl.DataFrame(visits)
    began = table[:120].with_columns(y=pl.when(pl.int_range(120) < 60).then("y"))
    project = start(data=began.to_dict(), group_column="patient", truth_column="y")
    held = set(sides(project).held_out)
    project.add_rows(table[120:180].with_columns(pl.format("00{}", "patient")), alike="new")
    assert set(sides(project).held_out) == held | {row + 120 for row in held}


def test_intervals_count_patients_and_not_visits(start, visits):
    def width(**settings):
        project = start(str(len(settings)), visits, truth_column="y", **settings)
        scores = project.insights().evaluation.scores
        return np.array([scores[name].high - scores[name].low for name in ("accuracy", "roc_auc")])

    # Three visits that agree are worth one, so the intervals are about √3 as wide.
    ratios = width(group_column="patient", holdout=0.5) / width(exclude=["patient"])
    assert ratios == pytest.approx(np.sqrt(3), abs=0.35)


def test_copies_stay_together_but_rows_that_only_look_alike_do_not(start, loans, truth):
    copies = {name: cells[:100] * 3 + cells[100:110] for name, cells in loans.items()}
    known = {"y": truth[:100] * 3 + [None] * 10}
    found = sides(start(data=copies | known, truth_column="y"))
    assert len(found.held_out) == 150
    assert {row % 100 for row in found.held_out}.isdisjoint(row % 100 for row in found.taught)
    found = sides(start("alike", {"home": copies["home"]} | known, truth_column="y"))
    for side in (found.taught, found.held_out):
        assert {copies["home"][row] for row in side} == {"own", "rent", "other"}
