"""What an annotator's browser is sent of the task and the rows. Each field is here on purpose."""

from datetime import datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from cuedrop.projects import OWNER, Card, Guide, Project
from cuedrop.projects.labelling.progress import Progress


class ClassView(BaseModel):
    name: str
    meaning: str


class Session(BaseModel):
    """The task, and who is doing it."""

    project: str = Field(description="The project's random id.")
    title: str
    guidelines: str
    classes: list[ClassView]
    is_owner: bool
    keeps_owner: bool = Field(description="Whether this browser also keeps the owner's link.")
    progress: Progress
    rows_with_others: int = Field(description="Rows that others hold, and that could come to you.")
    consent: str | None = Field(description="The text to accept before the first row, if any.")
    consent_is_due: bool = Field(description="Whether you have yet to accept that text.")
    practice: int = Field(description="How many practice rows come first.")
    asks_confidence: bool
    has_interview: bool
    interview_is_due: bool = Field(description="Whether the page begins with the interview.")

    @classmethod
    def of(cls, project: Project, annotator: str, *, keeps_owner: bool) -> Self:
        settings = project.settings
        guide, classes = settings.guide, settings.classes
        with project.workspace.store.reading() as history:
            has_consented = history.has_consented(history.people.spelling(annotator))
        return cls(
            project=project.id,
            title=guide.title or project.path.stem,
            guidelines=guide.guidelines,
            classes=[ClassView(name=name, meaning=guide.classes.get(name, "")) for name in classes],
            is_owner=annotator == OWNER,
            keeps_owner=keeps_owner,
            progress=project.progress(annotator=annotator),
            rows_with_others=project.rows_with_others(annotator=annotator),
            consent=settings.consent,
            consent_is_due=not has_consented,
            practice=settings.practice,
            asks_confidence=settings.confidence,
            has_interview=settings.interview,
            interview_is_due=project.interviews.is_due(annotator),
        )


class ColumnView(BaseModel):
    name: str
    description: str
    unit: str


class DecisionView(BaseModel):
    status: Literal["answered", "skipped"]
    label: str | None
    confidence: int | None = Field(description="Its rating, when the next took its place.")
    at: datetime


class QueryView(BaseModel):
    """A row as it is put to one annotator: no hidden value, no reason, no row number."""

    id: int
    asked_at: datetime = Field(description="Send it back with `id`, to be sure of the same row.")
    number: int = Field(description="1 for this annotator's first query, and so on.")
    practice: bool = Field(description="Practice rows do not count, and are numbered apart.")
    shown: dict[str, Any] = Field(description="Typed values by column; null is a gap.")
    display: dict[str, str] = Field(description="The same values, as written in the table.")
    hidden: list[str] = Field(description="The names of the columns not shown.")
    columns: list[ColumnView] = Field(description="Shown and hidden, in the table's order.")
    status: Literal["pending", "answered", "skipped", "released"]
    label: str | None = Field(description="This annotator's own answer.")
    decisions: list[DecisionView] = Field(description="What can be undone, the latest last.")
    confidence: int | None
    changed_at: datetime | None = Field(description="When it was answered or skipped.")
    note: str
    revealed: bool
    can_reveal: bool

    @classmethod
    def of(cls, card: Card, guide: Guide, **more: Any) -> Self:
        columns = [
            ColumnView(
                name=name,
                description=guide.descriptions.get(name, ""),
                unit=guide.units.get(name, ""),
            )
            for name in card.columns
        ]
        changed_at = card.changed_at if card.status in ("answered", "skipped") else None
        decisions = [decision._asdict() for decision in card.decisions]
        # Whatever else the card holds, such as its row, is no field here and is dropped.
        return cls.model_validate(
            vars(card)
            | {"columns": columns, "changed_at": changed_at, "decisions": decisions}
            | more
        )


class Turn(QueryView):
    """A query, and how far its annotator has now come."""

    progress: Progress

    @classmethod
    def at(cls, project: Project, card: Card) -> Self:
        progress = project.progress(annotator=card.annotator)
        return cls.of(card, project.settings.guide, progress=progress)
