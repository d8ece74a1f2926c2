"""How rows were picked out, which decides whether their outcomes can score the model fairly."""

from cuedrop.learning.record.copying import Copyable
from cuedrop.learning.record.log import Event


class Lookups(Copyable):
    def __init__(self) -> None:
        # Rows that were listed to be looked up: chosen ones to teach, and random ones to score on.
        self.suggested: set[int] = set()
        self.drawn: set[int] = set()
        # For each row that was asked about or suggested, the position at which it first was.
        self.picked_at: dict[int, int] = {}

    def apply(self, event: Event) -> None:
        self.drawn.update(event.details.get("drawn", ()))
        for row in event.details.get("suggested", ()):
            self.suggested.add(row)
            self.picked_at.setdefault(row, event.position)
