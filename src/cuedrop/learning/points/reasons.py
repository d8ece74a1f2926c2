"""The main reasons for a row's class, in words."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from cuedrop.errors import require_count
from cuedrop.learning.arrays import Floats, Indices
from cuedrop.learning.models.basis import known
from cuedrop.learning.points.model import AttributePoints, Points
from cuedrop.tables import Column, Table

_LEAST_POINTS = 0.01
_CELLS_AT_ONCE = 250_000
_RANKS = [0.05, 0.35, 0.65, 0.95]
_SIZES = {
    "number": ["very low", "low", "middling", "high", "very high"],
    "date": ["very early", "early", "neither early nor late", "late", "very late"],
}


def reasons_for(model: Points, table: Table, count: int, toward: Indices) -> pl.DataFrame:
    """`reason_1` and so on: the attributes that speak most for each row's class in `toward`.

    Each is measured against an average row. A cell is blank where nothing more speaks for it.
    """
    require_count("The number of reasons", count, least=1)
    directions, pushes, sides = _pushes(model, table, toward)
    runs = np.array_split(pushes, 1 + pushes.size // _CELLS_AT_ONCE)
    best = np.concatenate([_strongest(run, count) for run in runs])
    # Each attribute's words are made once, for the rows that need them, and then dealt out.
    texts, places = [pl.Series([None], dtype=pl.String)], np.zeros(best.size, np.intp)
    for place, attribute in enumerate(model.attributes):
        if len(cells := np.flatnonzero(best == place)):
            places[cells] = sum(map(len, texts)) + np.arange(len(cells))
            rows, column = cells // best.shape[1], table[attribute.spec.name]
            if column.spec.words:
                said = _telling_words(attribute, column.mentions[rows], directions, sides[rows])
            else:
                said = _in_words(attribute, column.take(rows))
            is_gap = pl.Series(np.isnan(column.numbers[rows]))
            texts.append(said.set(is_gap, f"{column.name} is missing"))
    every, by_rank = pl.concat(texts, rechunk=True), places.reshape(best.shape).T
    return pl.DataFrame({f"reason_{n}": every.gather(one) for n, one in enumerate(by_rank, 1)})


def _pushes(model: Points, table: Table, toward: Indices) -> tuple[Floats, Floats, Indices]:
    """The directions among the scores; how far each cell pushes in its row's; and which that is.

    A middle class is reached from the side on which an average row lies.
    """
    pushes = np.empty((len(model.attributes), len(table)))
    own = (slice(None), 0) if model.has_one_score else (np.arange(len(table)), toward)
    for push, one in zip(pushes, model.attributes, strict=True):
        push[:] = one.of(table[one.spec.name])[own] - one.usual[own[1]]
    if not model.has_one_score:
        return model.loadings, pushes.T, toward
    is_up = (toward == len(model.classes) - 1) | ((toward > 0) & (pushes.sum(axis=0) >= 0))
    pushes *= np.where(is_up, 1, -1)
    return np.array([[-1.0], [1.0]]), pushes.T, is_up.astype(np.intp)


def _strongest(pushes: Floats, count: int) -> Indices:
    """(rows, count): attributes by their place, or -1."""
    best = np.argsort(-pushes, axis=1, stable=True)[:, :count]
    return np.where(np.take_along_axis(pushes, best, axis=1) < _LEAST_POINTS, -1, best)


def _in_words(attribute: AttributePoints, column: Column) -> pl.Series:
    name, value = column.name, column.written()
    if column.kind not in _SIZES:
        return f"{name} is " + value
    sizes = np.searchsorted(_RANKS, attribute.ranks_of(known(column)))
    endings = pl.Series([f" is {size}" for size in _SIZES[column.kind]]).gather(sizes)
    return pl.select(pl.concat_str(pl.lit(f"{name} "), value, endings)).to_series()


def _telling_words(
    attribute: AttributePoints, mentions: csr_array, directions: Floats, sides: Indices
) -> pl.Series:
    """What speaks most for the class: a word that is there or is not. Failing both, a value."""
    size, shares = len(attribute.points) - 1, attribute.shares[:-1]
    name, words = attribute.spec.name, attribute.spec.words[:size]
    phrases = [f"{name}: {verb}{word}" for verb in ("", "no ") for word in words]
    found = np.zeros(len(sides), np.intp)
    for side in np.unique(sides):
        rows, weights = np.flatnonzero(sides == side), attribute.points[:-1] @ directions[side]
        pushes = np.hstack([weights * (1 - shares), -weights * shares, np.finfo(float).tiny])
        order = np.argsort(-pushes, stable=True)
        found[rows] = order[_first_true(mentions[rows, :size], order)]
    return pl.Series([*phrases, f"{name} is given"]).gather(found)


def _first_true(mentions: csr_array, order: Indices) -> Indices:
    """Each row's first place in `order`, a list of phrases, that is true of it."""
    (count, size), places = mentions.shape, np.argsort(order)
    first, rows = np.full(count, places[-1]), np.arange(count)
    np.minimum.at(first, rows.repeat(np.diff(mentions.indptr)), places[mentions.indices])
    for place in np.sort(places[size:-1]):
        if not len(rows := rows[first[rows] > place]):
            break
        lacks = mentions[rows][:, [order[place] - size]].toarray().ravel() == 0
        first[rows[lacks]] = place
    return first
