"""Who may take part: the tokens in people's links."""

import warnings
from collections.abc import Iterable

from cuedrop.errors import CuedropError
from cuedrop.projects.people import OWNER, checked_name
from cuedrop.projects.state import ProjectPart
from cuedrop.projects.storage.tokens import Tokens
from cuedrop.tables import names


class Invitations(ProjectPart):
    _tokens: Tokens

    def known_as(self, name: str) -> str:
        """A name as this project spells it: `kim` is `Kim`, once Kim is invited or has answered."""
        name = checked_name(name)
        with self._store.reading() as history:
            return names.find(name, list(self._tokens.people())) or history.person(name)

    def owner_token(self) -> str:
        """A new token for the owner. Only hashes are kept, so an earlier one cannot be shown."""
        return self._tokens.issue(OWNER)

    def invite(self, name: str) -> str:
        """A new token for an annotator. Their earlier ones stay valid until revoked."""
        person = self.known_as(name)
        if person == OWNER:
            raise CuedropError(f"The name {name!r} is the owner's. Choose another.")
        if person != name.strip():
            warnings.warn(
                f"{name.strip()!r} is the same person as {person!r}, so this link opens the "
                f"answers of {person}. For someone else, choose another name.",
                stacklevel=2,
            )
        return self._tokens.issue(person)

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
        """End all of a person's tokens. Their answers stay; the rows that they hold come back."""
        name = self.known_as(name)
        with self._store.writing() as history:
            self._tokens.revoke(name)
            for record in history.held_by(history.person(name)):
                self._store.append("released", record.id)

    def authenticate(self, token: str) -> str | None:
        """Whose token this is, if it is valid."""
        return self._tokens.holder(token)
