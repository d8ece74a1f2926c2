"""What the model was trained on, and what it predicts, as tables."""

import numpy as np
import polars as pl

from cuedrop.learning import Follower
from cuedrop.learning.arrays import Floats
from cuedrop.learning.encoding import Mentions, OneHot, Scaled
from cuedrop.projects.exchange.exports.consensus import outcomes_frame
from cuedrop.projects.exchange.exports.labels import as_json
from cuedrop.projects.exchange.layout import exported_cells
from cuedrop.projects.setup import Snapshot
from cuedrop.scoring import beside, predictions_frame
from cuedrop.tables import Column


def predictions_table(snapshot: Snapshot, learner: Follower) -> pl.DataFrame:
    table = snapshot.setup.table
    exported = exported_cells(snapshot.setup, range(len(table)))
    frame = predictions_frame(exported, table, learner.model)
    own = outcomes_frame(snapshot)
    if snapshot.setup.withdrawn:  # A line's place no longer tells its row.
        own = own.with_columns(row=pl.int_range(len(table)))
    return beside(frame, own)[snapshot.setup.standing]


def training_table(snapshot: Snapshot, learner: Follower) -> pl.DataFrame:
    """One line for each taught outcome and each answer that trains, with its attributes."""
    seen, table = learner.observations, snapshot.setup.table
    encoder, visible = seen.pool.encoder, seen.pool.visibility.visible_names
    unseen = ~seen.shown & seen.guessed[:, None]
    columns = []
    for part, span in zip(encoder.parts, encoder.spans.values(), strict=True):
        column = table[part.spec.name].take(seen.rows)
        if column.name in visible and (hidden := unseen[:, visible.index(column.name)]).any():
            if isinstance(part, Mentions):  # A guess at words is no text.
                columns.append(column.typed().set(pl.Series(hidden), None))
                continue
            numbers = np.where(hidden, _decoded(part, seen.features[:, span]), column.numbers)
            column = Column(column.spec, numbers, numbers)
        columns.append(column.typed())
    records = [snapshot.history[query] if query else None for query in seen.queries.tolist()]
    own = pl.DataFrame(
        [
            pl.Series("row", seen.rows, pl.Int64),
            pl.Series("query_id", [record and record.id for record in records], pl.Int64),
            pl.Series("origin", [r.origin if r else "outcome" for r in records], pl.String),
            pl.Series("annotator", [r and r.annotator for r in records], pl.String),
            pl.Series("label", learner.classes, pl.String).gather(seen.labels),
            pl.Series("weight", learner.belief.weights, pl.Float64),
        ]
    )
    frame = beside(own.with_columns(guessed=pl.lit("")), pl.DataFrame(columns))
    written = dict(zip(encoder.spans, frame.columns[own.width + 1 :], strict=True))
    guessed = [as_json([written[visible[at]] for at in np.flatnonzero(one)]) for one in unseen]
    return frame.with_columns(guessed=pl.Series(guessed, dtype=pl.String))


def _decoded(part: Scaled | OneHot, features: Floats) -> Floats:
    """Features as a column's numbers. A guess that is spread over levels gives the likeliest."""
    levels = len(part.spec.levels)
    if isinstance(part, Scaled):
        numbers = part.mean + part.scale * features[:, 0]
        return np.asarray(numbers.round().clip(0, levels - 1) if levels else numbers)
    firsts = np.array([list(part.slots).index(slot) for slot in range(len(part.shares))])
    likeliest = firsts[(features + np.array(part.shares)).argmax(axis=1)]
    return np.where(likeliest == levels, np.nan, likeliest)
