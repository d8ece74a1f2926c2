"""The owner's last word on a row whose outcome is not known."""

from cuedrop.errors import CuedropError
from cuedrop.learning.record.question import Question
from cuedrop.projects.labels import match_class
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.record.people import OWNER


def set_ruling(journal: ProjectJournal, row: int, label: object | None) -> None:
    """Make, change or, with None, withdraw the ruling on a row."""
    history = journal.history
    ruling = history.ruling(row)
    if label is None:
        if ruling is not None:
            journal.release(ruling.id)
        return
    label = match_class(label, history.settings.classes)
    # A ruling could only contradict the outcome, or pass on one that the model may not learn.
    if (outcome := history.outcomes.of(row)) is not None:
        raise CuedropError(
            f"Row {row} needs no ruling: its true outcome is “{outcome}”. If that is wrong, add "
            "the right outcome, which corrects it."
        )
    if ruling is not None:
        journal.revise(ruling.id, label)
    elif any(record.row == row for record in history.opinions()):
        journal.bring_in(Question(row, OWNER, origin="ruling"), label)
    else:
        raise CuedropError(
            f"Row {row} has no answer to rule on. Choose a row from the review queue."
        )
