"""The scorecard as a table from which a reader can total a row by hand."""

import polars as pl

from cuedrop.learning import Follower
from cuedrop.projects.analysis.charts import decisions_in_words


def scorecard_table(learner: Follower) -> pl.DataFrame:
    """The base points, how a score becomes a class, and then each attribute's points."""
    model, lines = learner.points, learner.scorecard()
    base = pl.DataFrame({"attribute": "(base)", "value": "every row", "points": model.base})
    if not model.has_one_score:
        base = base.with_columns(pl.Series("class", list(map(str, model.classes))))
    decisions = pl.DataFrame({"attribute": "(prediction)", "value": decisions_in_words(model, 4)})
    return pl.concat([base, decisions, lines], how="diagonal").select(lines.columns)
