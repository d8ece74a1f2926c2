"""A desk needs no file."""

from concurrent.futures import Future

import pytest

from cuedrop import Table
from cuedrop.learning.record.log import MemoryLog
from cuedrop.projects import DoneError, NotYoursError, Settings
from cuedrop.projects.labelling.chooser import Chooser
from cuedrop.projects.labelling.desk import Desk
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.setup import Setup


def test_practice_comes_first_and_counts_for_neither_the_budget_nor_the_model(loans):
    journal = ProjectJournal(MemoryLog())
    journal.configure(Settings(classes=("approve", "decline"), practice=2, budget=1))
    setup = Setup(Table(loans), journal.history.settings)
    chooser, desk = Chooser(setup, journal.history, Future), Desk(journal, setup, "ann")
    cards = [desk.tell(desk.ask(chooser), "approve") for _ in range(3)]
    assert [(card.practice, card.number) for card in cards] == [(True, 1), (True, 2), (False, 1)]
    assert [record.row for record in journal.history.answers_of("ann")] == [cards[2].row]
    with pytest.raises(DoneError, match="budget"):
        desk.ask(chooser)
    with pytest.raises(NotYoursError):
        Desk(journal, setup, "bo").revise(cards[2], "decline")
