"""A model that adds up points, as one query."""

from cuedrop.scoring.sql.query import to_sql

__all__ = ["to_sql"]
