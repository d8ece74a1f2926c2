"""Who may take part: the links that people are sent."""

import warnings
from collections.abc import Iterable

from cuedrop.errors import CuedropError
from cuedrop.projects.record.people import OWNER, checked_name
from cuedrop.projects.storage.store import Store
from cuedrop.projects.storage.tokens import Tokens
from cuedrop.tables import names


class Invitations:
    def __init__(self, store: Store) -> None:
        self.tokens = Tokens(store)
        self._store = store

    @property
    def address(self) -> str | None:
        """Where the project was last served, which is where links lead."""
        return self._store.get_property("address")

    def set_address(self, address: str) -> None:
        self._store.set_property("address", address)

    def known_as(self, name: str) -> str:
        """A name as this project spells it: `kim` is `Kim`, once Kim is invited or has answered."""
        name = checked_name(name)
        with self._store.reading() as history:
            return names.find(name, list(self.tokens.people())) or history.people.spelling(name)

    def invite(self, name: str) -> str:
        person = self.known_as(name)
        if person == OWNER:
            raise CuedropError(f"The name {name!r} is the owner's. Choose another.")
        if person != name.strip():
            warnings.warn(
                f"{name.strip()!r} is the same person as {person!r}, so this link opens the "
                f"answers of {person}. For someone else, choose another name.",
                stacklevel=3,
            )
        return self.tokens.issue(person)

    def invite_all(self, people: Iterable[str]) -> dict[str, str]:
        """A new token for each name, or none at all if one of the names will not do."""
        tokens: dict[str, str] = {}
        folded = set()
        with self._store.writing():
            for name in people:
                if names.fold(name) in folded:
                    raise CuedropError(f"The name {name!r} is listed twice. Give each their own.")
                folded.add(names.fold(name))
                tokens[name] = self.invite(name)
        return tokens

    def revoke(self, name: str) -> None:
        name = self.known_as(name)
        with self._store.writing() as journal:
            self.tokens.revoke(name)
            people = journal.history.people
            for record in list(people.queries(people.spelling(name), "pending")):
                journal.release(record.id)
