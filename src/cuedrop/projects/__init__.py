"""Labelling by real people, kept in one SQLite file."""

from cuedrop.projects.agreement import Agreement, Opinion, SharedRow
from cuedrop.projects.cards import Card
from cuedrop.projects.curves import CurvePoint, Stopping
from cuedrop.projects.desk import Progress
from cuedrop.projects.engine import MAX_NOTE
from cuedrop.projects.errors import (
    ConflictError,
    DoneError,
    NotYoursError,
    StorageError,
    StorageFullError,
)
from cuedrop.projects.file_format import SUFFIX, is_project
from cuedrop.projects.guide import Guide, read_guide
from cuedrop.projects.insights import Insights
from cuedrop.projects.project import Project
from cuedrop.projects.settings import Settings
from cuedrop.projects.shared_queue import Reply, SharedQueue
from cuedrop.projects.summary import Answer, Person, Summary
from cuedrop.projects.tokens import OWNER
from cuedrop.scoring import load_model, predict_file

__all__ = [
    "MAX_NOTE",
    "OWNER",
    "SUFFIX",
    "Agreement",
    "Answer",
    "Card",
    "ConflictError",
    "CurvePoint",
    "DoneError",
    "Guide",
    "Insights",
    "NotYoursError",
    "Opinion",
    "Person",
    "Progress",
    "Project",
    "Reply",
    "Settings",
    "SharedQueue",
    "SharedRow",
    "Stopping",
    "StorageError",
    "StorageFullError",
    "Summary",
    "is_project",
    "load_model",
    "predict_file",
    "read_guide",
]
