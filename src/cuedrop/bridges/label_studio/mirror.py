"""The server's tasks as they were last seen."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable

from cuedrop.bridges.label_studio import formats
from cuedrop.bridges.label_studio.api import Json


class Mirror:
    """Finds tasks by ticket. A ticket can have several, since the server accepts any copy."""

    def __init__(self) -> None:
        self._by_ticket: defaultdict[str, dict[int, Json]] = defaultdict(dict)
        self._tickets: dict[int, str] = {}
        self._created: dict[int, float] = {}

    def __getitem__(self, ticket: str) -> list[Json]:
        return list(self._by_ticket[ticket].values())

    @property
    def numbers(self) -> Collection[int]:
        return self._tickets.keys()

    @property
    def tickets(self) -> set[str]:
        return set(self._tickets.values())

    def put(self, task: Json) -> str:
        """Note a task as it is now, and give its ticket."""
        number = task["id"]
        self._tickets[number] = ticket = formats.ticket_of(task)
        self._by_ticket[ticket][number] = task
        self._created[number] = formats.created_at(task) or self._created.get(number, time.time())
        return ticket

    def forget(self, number: int) -> None:
        del self._by_ticket[self._tickets.pop(number)][number], self._created[number]

    def keep_only(self, numbers: Iterable[int]) -> None:
        for number in set(self._tickets).difference(numbers):
            self.forget(number)

    def age(self, ticket: str) -> float:
        """The seconds since its latest task was made, and 0 if it has none."""
        now = time.time()
        return now - max((self._created[n] for n in self._by_ticket[ticket]), default=now)
