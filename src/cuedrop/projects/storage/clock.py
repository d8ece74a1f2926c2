"""The time that the log is stamped with."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)
