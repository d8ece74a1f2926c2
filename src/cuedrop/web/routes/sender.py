"""The annotator who sends a change, and the key that makes it happen only once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request

from cuedrop.projects import Card, Project
from cuedrop.projects.labels import match_class
from cuedrop.web.routes.changes import Changes
from cuedrop.web.routes.context import Annotator, ServedProject
from cuedrop.web.routes.views import Turn


@dataclass(frozen=True)
class _Sender:
    project: Project
    name: str
    changes: Changes
    key: str | None

    def once(self, make: Callable[[], object]) -> None:
        self.changes.make(self.name, self.key, make)

    def change(self, query: int, make: Callable[[Card], object]) -> Turn:
        """Give `make` the query as it stands, and reply with what has become of it."""

        def current() -> Card:
            return self.project.card(query, annotator=self.name)

        self.once(lambda: make(current()))
        return Turn.at(self.project, current())

    def class_named(self, label: str) -> str:
        return match_class(label, self.project.settings.classes)


async def _sender(
    request: Request,
    project: ServedProject,
    annotator: Annotator,
    idempotency_key: Annotated[
        str | None, Header(max_length=100, description="A repeat of this key changes nothing.")
    ] = None,
) -> _Sender:
    return _Sender(project, annotator, request.app.state.changes, idempotency_key)


Sender = Annotated[_Sender, Depends(_sender)]
