"""The refusals that a server tells apart."""

from typing import Literal

from cuedrop.errors import ConflictError, CuedropError


class NotYoursError(CuedropError):
    """The query does not exist, or was put to someone else."""


class DoneError(CuedropError):
    """The annotator has used their budget, or no row is left for them."""

    def __init__(self, message: str, reason: Literal["budget", "pool"] = "pool") -> None:
        super().__init__(message)
        self.reason = reason


class RowFullError(ConflictError):
    """The row has gone to as many people as the overlap asks for."""


class ConsentError(CuedropError):
    """The annotator has not yet accepted the project's consent text."""


class StorageError(CuedropError):
    """The project's file could not be read or written. Nothing was changed."""


class StorageFullError(StorageError):
    """The disk is full. Nothing was changed."""
