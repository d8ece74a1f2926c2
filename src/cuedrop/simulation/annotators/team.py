"""Several annotators who take turns."""

from collections.abc import Iterable
from dataclasses import dataclass

from cuedrop.errors import CuedropError
from cuedrop.simulation.annotators.catalogue import ANNOTATORS, get_annotator
from cuedrop.simulation.annotators.protocol import Annotator
from cuedrop.simulation.naming import name_of


@dataclass(frozen=True, init=False)
class Team:
    """Annotators, by name or as objects, who answer in turn. The learner knows who gave what.

    >>> Team(["tuned", "expert"]).name
    'tuned+expert'
    """

    members: tuple[Annotator, ...]

    def __init__(self, members: str | Iterable[str | Annotator]) -> None:
        if isinstance(members, str):
            members = [name.strip() for name in members.split("+")]
        object.__setattr__(self, "members", tuple(map(get_annotator, members)))
        if not self.members:
            raise CuedropError("A team needs at least one annotator.")

    @classmethod
    def of(cls, given: "str | Annotator | Team") -> "Team":
        """A lone annotator is a team of one."""
        if isinstance(given, Team):
            return given
        return cls(given if isinstance(given, str) else [given])

    @property
    def name(self) -> str:
        return "+".join(name_of(member, ANNOTATORS) for member in self.members)
