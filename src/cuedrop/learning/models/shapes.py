"""The shapes that an attribute's points can take. The model gives each a weight."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import IntEnum

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from cuedrop.learning.arrays import Flags, Floats, Indices, Matrix, dense
from cuedrop.learning.models import prior
from cuedrop.learning.models.basis import Basis, Term
from cuedrop.learning.models.solver import TOO_MANY
from cuedrop.tables import Column

SAMPLE_ROWS = 1000
_WAVES = np.arange(3, 7)


class Shape(IntEnum):
    LINE = 0
    """Straight in the table's own units."""
    RANK = 1
    """Straight in the normal score of the value's rank, which tames a long tail."""
    FOLD = 2
    """Rises toward both extremes."""
    WAVE = 3
    GAP = 4
    LEVEL = 5
    WORD = 6


class Shapes:
    """Each shape is one column of a design, which ends in the intercept's 1.

    A curve's shapes have a mean of 0 and, but for the waves, a spread of 1 over the `sample`,
    the design of the `reference` rows, which stand for the table.
    """

    def __init__(self, columns: Sequence[Column], reference: Indices, has_gaps: Flags) -> None:
        self.columns, self.reference = columns, reference
        bare = Basis([Term.fit(column, reference) for column in columns])
        slots = bare.encode(columns, reference)
        self.shares: Floats = np.ravel(slots.mean(axis=0))
        self._unmet_gaps = bare.starts[1:][~has_gaps] - 1
        by_term = np.split(self.shares, bare.starts[1:-1])
        measured = zip(bare.parts, by_term, strict=True)
        self.basis = Basis([replace(term, shares=own.tolist()) for term, own in measured])
        kinds, blocks = zip(*map(_shapes_of, self.basis.parts, by_term), strict=True)
        self._blocks = dict(zip(self.basis.spans, blocks, strict=True))
        self.kinds = np.concatenate(kinds)
        self.owners = np.arange(len(kinds)).repeat([len(one) for one in kinds])
        self.places = {c.name: np.flatnonzero(self.owners == at) for at, c in enumerate(columns)}
        to_slots = sparse.block_diag([*blocks, sparse.coo_array((0, 1))], format="csr")
        self._to_slots: Matrix = to_slots if len(self) >= TOO_MANY else dense(to_slots)
        self._is_sparse = np.count_nonzero(self.kinds >= Shape.LEVEL) >= TOO_MANY
        self.sample = self._design_of(slots)

    def __len__(self) -> int:
        return len(self.kinds)

    def design(self, rows: Indices, shown: Flags | None = None) -> Matrix:
        """`shown` has the shape (rows, attributes). A hidden attribute adds nothing."""
        slots = self.basis.encode(self.columns, rows)
        if shown is not None:
            owners = self.basis.starts.searchsorted(slots.indices, "right") - 1
            slots.data *= shown[np.arange(len(rows)).repeat(np.diff(slots.indptr)), owners]
        return self._design_of(slots)

    def points(self, theta: Floats) -> Floats:
        """From weights of the shapes to points of the slots, each followed by the intercept.

        A category's points are centred, so that a new level counts as average. So does a gap in a
        column that had none.
        """
        points, intercepts = theta @ self._to_slots.T, theta[:, -1].copy()
        for spec, own in zip(self.basis.specs, self.basis.spans.values(), strict=True):
            if spec.kind == "category":
                means = points[:, own] @ self.shares[own]
                points[:, own] -= means[:, None]
                intercepts += means
        points[:, self._unmet_gaps] = 0
        return np.column_stack([points, intercepts])

    def direction_of(self, name: str, mixture: Floats) -> Floats:
        """How each weight moves a mixture of the points of an attribute's slots."""
        own, direction = self.basis.spans[name], np.zeros(len(self) + 1)
        if self.columns[self.owners[self.places[name][0]]].kind == "category":
            mixture = mixture - self.shares[own]
        direction[self.places[name]] = mixture @ self._blocks[name]
        return direction

    def without(self, theta: Floats, names: Collection[str]) -> Floats:
        """These attributes give no points, and the mean score stays as it is."""
        kept, places = theta.copy(), [place for name in names for place in self.places[name]]
        if places:
            kept[:, -1] += theta[:, places] @ np.ravel(self.sample[:, places].mean(axis=0))
            kept[:, places] = 0
        return kept

    def weights_for(self, name: str, points: Floats) -> Floats:
        """The weights of an attribute's shapes that come nearest to these points of its slots."""
        block = self._blocks[name]
        if not isinstance(block, np.ndarray):
            return points
        spreads = np.array(prior.SHAPES)[self.kinds[self.places[name]]]
        return np.asarray(spreads * np.linalg.lstsq(block * spreads, points)[0])

    def _design_of(self, slots: Matrix) -> Matrix:
        design = slots @ self._to_slots
        if self._is_sparse:
            ones: Matrix = np.ones((design.shape[0], 1))
            return sparse.hstack([design[:, :-1], sparse.csr_array(ones)], format="csr")
        design = dense(design)
        design[:, -1] = 1
        return design


def knot_ranks(shares: Floats) -> tuple[Floats, Floats]:
    """From the shares of a curve's slots: each knot's share of the values, and its rank."""
    filled = shares[:-1] + 1e-9
    filled /= filled.sum()
    return filled, (filled.cumsum() - filled / 2).clip(1e-3, 1 - 1e-3)


def _shapes_of(term: Term, shares: Floats) -> tuple[Indices, Matrix]:
    """The kind of each shape, and the points that it gives to each slot: (slots, shapes)."""
    if term.spec.words:
        # However many words a row has, together they count like one attribute.
        size = 1 / np.sqrt(max(shares.sum(), 1))
        return np.full(term.size, Shape.WORD), sparse.eye_array(term.size) * size
    if not term.knots:
        return np.full(term.size, Shape.LEVEL), sparse.eye_array(term.size)
    filled, ranks = knot_ranks(shares)
    scores = ndtri(ranks)
    curves = np.column_stack(
        [term.knots, scores, abs(scores), *np.cos(np.pi * _WAVES[:, None] * ranks)]
    )
    curves -= filled @ curves
    curves /= np.sqrt(filled @ curves**2) + 1e-300
    curves[:, 3:] *= _WAVES[0] / _WAVES
    # Two knots can hold only a line, three a fold too, and so on.
    count = len(filled) - 1 + (len(filled) > 2)
    kinds = [Shape.LINE, Shape.RANK, Shape.FOLD, *[Shape.WAVE] * len(_WAVES)][:count]
    block = np.zeros((term.size, len(kinds) + 1))
    block[:-1, :-1], block[-1, -1] = curves[:, :count], 1
    return np.array([*kinds, Shape.GAP]), block
