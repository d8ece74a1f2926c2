"""Labelling by real people, kept in one SQLite file."""

from cuedrop.errors import ConflictError
from cuedrop.projects.analysis.review import Review, ReviewRow
from cuedrop.projects.analysis.scores.held_out import Evaluation
from cuedrop.projects.analysis.summary import Summary
from cuedrop.projects.errors import (
    ConsentError,
    DoneError,
    NotYoursError,
    StorageError,
    StorageFullError,
)
from cuedrop.projects.exchange.shared_queue import Reply
from cuedrop.projects.guide import Guide, read_guide
from cuedrop.projects.labelling.cards import Card
from cuedrop.projects.project import Project
from cuedrop.projects.record.journal import MAX_NOTE
from cuedrop.projects.record.people import OWNER
from cuedrop.projects.settings import Settings
from cuedrop.projects.storage.file_format import is_project
from cuedrop.scoring import predict_file

__all__ = [
    "MAX_NOTE",
    "OWNER",
    "Card",
    "ConflictError",
    "ConsentError",
    "DoneError",
    "Evaluation",
    "Guide",
    "NotYoursError",
    "Project",
    "Reply",
    "Review",
    "ReviewRow",
    "Settings",
    "StorageError",
    "StorageFullError",
    "Summary",
    "is_project",
    "predict_file",
    "read_guide",
]
