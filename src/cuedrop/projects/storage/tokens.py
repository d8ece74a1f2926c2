"""The tokens in people's links. The file holds only their hashes."""

import hashlib
import secrets
from contextlib import closing
from pathlib import Path

from cuedrop.errors import unknown_name
from cuedrop.projects.storage import clock
from cuedrop.projects.storage.store import Database


class Tokens(Database):
    """Has a connection of its own, so that checking a token never waits for a refit."""

    def issue(self, name: str) -> str:
        token = secrets.token_urlsafe(32)
        # A write may wait for another's transaction, and must not hold up `holder` meanwhile.
        _write(
            self.path,
            "INSERT INTO tokens (hash, annotator, created) VALUES (?, ?, ?)",
            [_hash(token), name, clock.now().isoformat()],
        )
        return token

    def revoke(self, name: str) -> None:
        if name not in (people := self.people()):
            raise unknown_name("annotator", name, people)
        _write(
            self.path,
            "UPDATE tokens SET revoked = ? WHERE annotator = ? AND revoked IS NULL",
            [clock.now().isoformat(), name],
        )

    def holder(self, token: str) -> str | None:
        with self.connected() as connection:
            found = connection.execute(
                "SELECT annotator FROM tokens WHERE hash = ? AND revoked IS NULL", [_hash(token)]
            )
            return next((str(name) for (name,) in found.fetchall()), None)

    def people(self) -> dict[str, bool]:
        """Everyone ever invited, in that order, and whether a link of theirs still works."""
        with self.connected() as connection:
            found = connection.execute(
                "SELECT annotator, max(revoked IS NULL) FROM tokens "
                "GROUP BY annotator ORDER BY min(rowid)"
            )
            return {name: bool(valid) for name, valid in found.fetchall()}


def _write(path: Path, statement: str, values: list[str]) -> None:
    with closing(Database(path)) as database, database.connected() as connection:
        connection.execute(statement, values)


def _hash(token: str) -> str:
    # 256 random bits cannot be guessed, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
