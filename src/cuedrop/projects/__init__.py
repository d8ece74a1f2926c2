"""Labelling by real people, kept in one SQLite file."""

from cuedrop.errors import ConflictError
from cuedrop.projects.analysis.insights import Insights
from cuedrop.projects.analysis.review import Review, ReviewRow
from cuedrop.projects.analysis.scores.curves import CurvePoint
from cuedrop.projects.analysis.scores.held_out import Evaluation
from cuedrop.projects.analysis.scores.stopping import Stopping
from cuedrop.projects.analysis.summary import Answer, Person, Summary
from cuedrop.projects.errors import (
    ConsentError,
    DoneError,
    NotYoursError,
    StorageError,
    StorageFullError,
)
from cuedrop.projects.exchange.shared_queue import Reply, SharedQueue
from cuedrop.projects.guide import Guide, read_guide
from cuedrop.projects.labelling.cards import Card
from cuedrop.projects.labelling.progress import Progress
from cuedrop.projects.labels import SpellingError
from cuedrop.projects.project import Project
from cuedrop.projects.record.journal import MAX_NOTE
from cuedrop.projects.record.people import OWNER
from cuedrop.projects.settings import Settings
from cuedrop.projects.storage.file_format import SUFFIX, is_project
from cuedrop.scoring import predict_file

__all__ = [
    "MAX_NOTE",
    "OWNER",
    "SUFFIX",
    "Answer",
    "Card",
    "ConflictError",
    "ConsentError",
    "CurvePoint",
    "DoneError",
    "Evaluation",
    "Guide",
    "Insights",
    "NotYoursError",
    "Person",
    "Progress",
    "Project",
    "Reply",
    "Review",
    "ReviewRow",
    "Settings",
    "SharedQueue",
    "SpellingError",
    "Stopping",
    "StorageError",
    "StorageFullError",
    "Summary",
    "is_project",
    "predict_file",
    "read_guide",
]
