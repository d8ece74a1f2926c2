"""The time that the log is stamped with."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)


def seconds_since(moment: datetime | None) -> float:
    return 0.0 if moment is None else (now() - moment).total_seconds()
