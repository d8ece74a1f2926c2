"""The annotator who sends a change, and the key that makes it happen only once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Depends, Header, Request
from pydantic import BaseModel, ConfigDict, Field

from cuedrop.projects import Card, NotYoursError, Project
from cuedrop.projects.labelling.desk import Desk
from cuedrop.projects.labels import match_class
from cuedrop.web.routes.changes import Changes
from cuedrop.web.routes.context import Annotator, ServedProject
from cuedrop.web.routes.views import Turn


class QueryBody(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: int = Field(strict=True, description="The query's id, from `ask`.")
    asked_at: datetime | None = Field(
        None, description="From `ask` too. After a backup is restored, an id can be another row's."
    )
    age: float = Field(
        0, ge=0, allow_inf_nan=False, description="The seconds that this has waited to be sent."
    )


@dataclass(frozen=True)
class _Sender:
    project: Project
    name: str
    changes: Changes
    key: str | None

    def once(self, make: Callable[[], object]) -> None:
        self.changes.make(self.name, self.key, make)

    def card(self, query: int, asked_at: datetime | None) -> Card:
        if asked_at is None:
            return self.project.card(query, annotator=self.name)
        with suppress(NotYoursError):
            if (card := self.project.card(query, annotator=self.name)).asked_at == asked_at:
                return card
        raise NotYoursError(
            "The project has no record of giving you that row. "
            "The owner may have restored a backup."
        )

    def change(self, body: QueryBody, make: Callable[[Desk, Card], object]) -> Turn:
        """Give `make` the query as it stands, and reply with what has become of it."""

        def at_the_desk() -> None:
            with self.project.workspace.writing() as (journal, setup):
                desk = Desk(journal, setup, self.name)
                card = self.card(body.id, body.asked_at)
                with desk.backdated(card, body.age):
                    make(desk, card)

        self.once(at_the_desk)
        return Turn.at(self.project, self.card(body.id, body.asked_at))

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
