"""A statement as a model: each attribute that it names counts alike."""

import numpy as np
from scipy.special import ndtri

from cuedrop.learning.arrays import Floats
from cuedrop.learning.models.basis import Term
from cuedrop.learning.models.pointing import Pointers, limits_of, listed, passes, rows_meant
from cuedrop.learning.models.shapes import knot_ranks
from cuedrop.learning.models.truth.additive import Additive
from cuedrop.learning.record.statement import Direction, Limits
from cuedrop.tables import Column

# A level or a gap that is rarer than one in ten counts no more than one that is that rare.
_LEAST_SPREAD = 0.3


def equal_weights(statement: Pointers, model: Additive) -> Floats:
    """The points of each attribute have a spread of 1."""
    shapes, count = model.shapes, model.class_count
    theta = np.zeros((count, len(shapes) + 1))
    onto_scores = model.loadings @ np.linalg.pinv(model.loadings)
    for column, term in zip(shapes.columns, shapes.basis.parts, strict=True):
        own, shares = np.zeros_like(theta), shapes.shares[shapes.basis.spans[column.name]]
        for code, name, direction in statement:
            if name == column.name:
                points = _points(direction, column, term, shares)
                own[code, shapes.places[name]] += shapes.weights_for(name, points)
        if own.any():
            own = onto_scores @ (own - own.mean(axis=0))
            theta += own / max(model.spread(own), _LEAST_SPREAD / 2)
    return theta


def stated_shares(statement: Pointers, model: Additive) -> Floats:
    """How common each class is taken to be: as the values that point to it are, on average."""
    shapes, count = model.shapes, model.class_count
    columns = {column.name: column for column in shapes.columns}
    sums, counts = np.zeros(count), np.zeros(count)
    for code, name, direction in statement:
        share = 1 / count
        if direction not in ("high", "low", "extreme"):
            share = float(rows_meant(direction, columns[name].take(shapes.reference)).mean())
        sums[code] += share
        counts[code] += 1
    shares = sums / counts.clip(1)
    shares[counts == 0] = max(1 - shares.sum(), 0.1 * (count > 2)) / max((counts == 0).sum(), 1)
    return np.asarray(shares.clip(0.01) / shares.clip(0.01).sum())


def _points(direction: Direction, column: Column, term: Term, shares: Floats) -> Floats:
    """For each slot. Along a scale they follow the normal score of the value's rank."""
    if direction == "missing":
        return np.append(np.zeros(term.size - 1), 1.0)
    if not term.knots:
        return np.append(np.isin(term.spec.words or term.spec.levels, listed(direction)), 0.0)
    filled, ranks = knot_ranks(shares)
    scores = ndtri(ranks)
    above, below = limits_of(direction, column)
    if isinstance(direction, tuple):
        curve = passes(direction, column, np.array(term.knots)).astype(float)
    elif direction == "extreme":
        curve = abs(scores)
    elif isinstance(direction, Limits) and np.isfinite([above, below]).all():
        middle = np.interp([above, below], term.knots, scores).mean()
        curve = abs(scores - middle) * np.sign(above - below)
    else:
        curve = scores if direction == "high" or np.isfinite(above) else -scores
    curve -= filled @ curve
    curve /= np.sqrt(filled @ curve**2) + 1e-9
    if isinstance(direction, str):
        return np.append(curve, 0)
    # A gap is not within any limits, so it counts like the values that are not.
    others = filled * ~passes(direction, column, np.array(term.knots))
    return np.append(curve, others @ curve / (others.sum() + 1e-9))
