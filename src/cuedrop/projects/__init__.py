"""Labelling by real people, kept in one SQLite file."""

from cuedrop.projects.analysis.agreement import Agreement, Opinion, SharedRow
from cuedrop.projects.analysis.insights import Insights
from cuedrop.projects.analysis.review import Review, ReviewRow
from cuedrop.projects.analysis.scores.curves import CurvePoint
from cuedrop.projects.analysis.scores.held_out import Evaluation
from cuedrop.projects.analysis.scores.stopping import Stopping
from cuedrop.projects.analysis.summary import Answer, Person, Summary
from cuedrop.projects.errors import (
    ConflictError,
    ConsentError,
    DoneError,
    NotYoursError,
    StorageError,
    StorageFullError,
)
from cuedrop.projects.exchange.new_rows import AddedRows
from cuedrop.projects.exchange.outcomes import AddedOutcomes
from cuedrop.projects.guide import Guide, read_guide
from cuedrop.projects.labelling.answering import Progress
from cuedrop.projects.labelling.cards import Card
from cuedrop.projects.labelling.notes import MAX_NOTE
from cuedrop.projects.labelling.shared_queue import Reply, SharedQueue
from cuedrop.projects.labels import SpellingError
from cuedrop.projects.people import OWNER
from cuedrop.projects.project import Project
from cuedrop.projects.settings import Settings
from cuedrop.projects.storage.file_format import SUFFIX, is_project
from cuedrop.scoring import load_model, predict_file

__all__ = [
    "MAX_NOTE",
    "OWNER",
    "SUFFIX",
    "AddedOutcomes",
    "AddedRows",
    "Agreement",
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
    "Opinion",
    "Person",
    "Progress",
    "Project",
    "Reply",
    "Review",
    "ReviewRow",
    "Settings",
    "SharedQueue",
    "SharedRow",
    "SpellingError",
    "Stopping",
    "StorageError",
    "StorageFullError",
    "Summary",
    "is_project",
    "load_model",
    "predict_file",
    "read_guide",
]
