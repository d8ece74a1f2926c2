"""Who may take part: the tokens in people's links. The file holds only their hashes."""

import hashlib
import secrets
import warnings
from collections.abc import Iterable
from urllib.parse import urlsplit

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.projects.record import clock
from cuedrop.projects.record.people import OWNER, checked_name
from cuedrop.projects.storage.schema import put_row, read_rows
from cuedrop.projects.storage.store import Store
from cuedrop.tables import names


class Invitations:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def address(self) -> str | None:
        """Where the project was last served, which is where links lead."""
        return self._store.get_property("address")

    @property
    def port(self) -> int | None:
        """The one that it last listened on. Behind a proxy, that is not the address's."""
        port = self._store.get_property("port")
        return urlsplit(self.address or "").port if port is None else int(port)

    def set_address(self, address: str, port: int) -> None:
        self._store.set_property("address", address)
        self._store.set_property("port", str(port))

    def known_as(self, name: str) -> str:
        """A name as this project spells it: `kim` is `Kim`, once Kim is invited or has answered."""
        name = checked_name(name)
        with self._store.reading() as history:
            return names.find(name, list(self.people())) or history.people.spelling(name)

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
        return self.issue(person)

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
        with self._store.writing() as journal, self._store.connected() as connection:
            if name not in (invited := self.people()):
                raise unknown_name("annotator", name, invited)
            clause = "WHERE annotator = ? AND revoked IS NULL"
            for *token, _ in read_rows(connection, "tokens", clause, name):
                put_row(connection, "tokens", *token, clock.now().isoformat())
            people = journal.history.people
            for record in list(people.queries(people.spelling(name), "pending")):
                journal.release(record.id)

    def issue(self, name: str) -> str:
        token = secrets.token_urlsafe(32)
        with self._store.connected() as connection:
            put_row(connection, "tokens", _hash(token), name, clock.now().isoformat(), None)
        return token

    def holder(self, token: str) -> str | None:
        with self._store.connected() as connection:
            found = read_rows(connection, "tokens", "WHERE hash = ?", _hash(token))
        return next((str(name) for _, name, _, revoked in found if revoked is None), None)

    def people(self) -> dict[str, bool]:
        """Everyone ever invited, in that order, and whether a link of theirs still works."""
        people: dict[str, bool] = {}
        with self._store.connected() as connection:
            for _, name, _, revoked in read_rows(connection, "tokens", "ORDER BY created, rowid"):
                people[name] = people.get(name, False) or revoked is None
        return people


def _hash(token: str) -> str:
    # 256 random bits cannot be guessed, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
