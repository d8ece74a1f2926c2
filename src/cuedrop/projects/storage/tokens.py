"""The tokens in people's links. The file holds only their hashes."""

import hashlib
import secrets

from cuedrop.errors import unknown_name
from cuedrop.projects.record import clock
from cuedrop.projects.storage.schema import put_row, read_rows
from cuedrop.projects.storage.store import Store


class Tokens:
    def __init__(self, store: Store) -> None:
        self._store = store

    def issue(self, name: str) -> str:
        token = secrets.token_urlsafe(32)
        with self._store.connected() as connection:
            put_row(connection, "tokens", _hash(token), name, clock.now().isoformat(), None)
        return token

    def revoke(self, name: str) -> None:
        """Call this inside `store.writing()`."""
        if name not in (people := self.people()):
            raise unknown_name("annotator", name, people)
        with self._store.connected() as connection:
            clause = "WHERE annotator = ? AND revoked IS NULL"
            for *token, _ in read_rows(connection, "tokens", clause, name):
                put_row(connection, "tokens", *token, clock.now().isoformat())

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
