"""How rows were picked out, which decides whether their outcomes can score the model fairly."""

from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.log import Details
from cuedrop.learning.record.outcomes import Outcomes


class Lookups(Copyable):
    def __init__(self) -> None:
        # Rows that were listed to be looked up: chosen ones to teach, and random ones to score on.
        self.suggested: set[int] = set()
        self.drawn: set[int] = set()
        # Rows that were asked about before their outcome was known, and the outcomes before that.
        self.asked_blind: set[int] = set()
        self.known_from_the_start: set[int] = set()

    def apply(self, details: Details) -> None:
        self.suggested.update(details.get("suggested", ()))
        self.drawn.update(details.get("drawn", ()))

    def asked(self, row: int, outcomes: Outcomes) -> None:
        if outcomes.of(row) is None:
            if not self.asked_blind:
                self.known_from_the_start = set(outcomes.known())
            self.asked_blind.add(row)
