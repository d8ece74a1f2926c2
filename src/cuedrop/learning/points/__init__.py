"""A model as people read it: points that add up, a scorecard, and the reasons for a row."""

from cuedrop.learning.points.model import AttributePoints, Points, points_of
from cuedrop.learning.points.reasons import reasons_for

__all__ = ["AttributePoints", "Points", "points_of", "reasons_for"]
