"""Attributes cut into bins, and what a cue says in each of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit

from cuedrop.cues.cases import slots_of
from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.tables import ColumnSpec

BINS = 24
_ABOVE = (np.arange(BINS) > np.arange(BINS - 1)[:, None]).astype(float)
# (rules, bins): 1 where a cut says the second class. Every cut upward, and then downward.
_RULES = np.vstack([_ABOVE, 1 - _ABOVE])
_TINY = 1e-30


class Bins:
    """A number falls in one of its quantiles, with a gap at the median. A category has a bin for
    each common level, a gap being one, and a last bin for the rest.

    `sample` holds the binned rows that stand for the table, and `shares` each bin's part of them.
    """

    def __init__(
        self, specs: Sequence[ColumnSpec], numbers: Sequence[Floats], rows: Indices
    ) -> None:
        self.names = tuple(spec.name for spec in specs)
        self.categorical: Flags = np.array([spec.kind == "category" for spec in specs])
        self._numbers = numbers
        self._edges = np.full((len(specs), BINS - 1), np.inf)
        self._medians = np.zeros(len(specs))
        tables = [np.zeros(0, dtype=np.intp)]
        for place, (spec, values) in enumerate(zip(specs, self._values(rows).T, strict=True)):
            if spec.kind == "category":
                tables.append(_by_frequency(values, len(spec.levels)))
            elif len(known := values[~np.isnan(values)]):
                edges = _quantile_edges(known)
                self._edges[place, : len(edges)], self._medians[place] = edges, np.median(known)
        # All the categories' tables end to end, and where each begins.
        self._table, self._starts = np.concatenate(tables), np.cumsum([*map(len, tables)])[:-1]
        self.sample = self.of(rows)
        counts = [np.bincount(column, minlength=BINS) for column in self.sample.T]
        self.shares: Floats = np.array(counts) / len(rows)

    def __len__(self) -> int:
        return len(self.categorical)

    def of(self, rows: Indices) -> Indices:
        """Shape (rows, attributes)."""
        values = self._values(rows)
        filled = np.where(np.isnan(values), self._medians, values)
        binned = (filled[..., None] > self._edges).sum(axis=2)
        slots = slots_of(values[:, self.categorical])
        binned[:, self.categorical] = self._table[self._starts + slots]
        return np.asarray(binned)

    def _values(self, rows: Indices) -> Floats:
        return np.array([numbers[rows] for numbers in self._numbers], dtype=np.float64).T

    @cached_property
    def used(self) -> Indices:
        """How many bins each attribute fills."""
        return np.asarray(np.count_nonzero(self.shares, axis=1))

    @cached_property
    def clarity(self) -> Floats:
        """(attributes, bins), from 0 to 1: how far a value is from the median, or how common a
        level is. An answer about such a value says most about its cue as a whole.
        """
        from_median = np.abs(2 * self.shares.cumsum(axis=1) - self.shares - 1)
        return np.where(self.categorical[:, None], np.sqrt(self.shares), from_median)

    def votes(self, evidence: Floats) -> tuple[Floats, Floats]:
        """Average over every way in which each cue could map its bins to classes.

        `evidence[..., attribute, bin, class]` is the log likelihood if that bin says that class.
        Gives the chance that it does, and for each attribute the log of the average likelihood.
        """
        return self._one_cut(evidence) if evidence.shape[-1] == 2 else self._ranges(evidence)

    @cached_property
    def _between(self) -> Floats:
        """(attributes, bins - 1): the share of the rows about each border between two bins."""
        return np.asarray((self.shares[:, :-1] + self.shares[:, 1:]) / 2 * (self.shares[:, 1:] > 0))

    @cached_property
    def _rule_prior(self) -> Floats:
        """Cuts near the median are the likeliest."""
        above = (self.shares @ _RULES.T).clip(0, 1)
        prior = np.tile(self._between, 2) * above * (1 - above) + _TINY
        return np.asarray(np.log(prior / prior.sum(axis=1, keepdims=True)))

    def _one_cut(self, evidence: Floats) -> tuple[Floats, Floats]:
        """With two classes a number has one cut, and each level of a category says either."""
        lead = evidence[..., 1] - evidence[..., 0]
        by_rule = lead @ _RULES.T + self._rule_prior
        peak = by_rule.max(axis=-1, keepdims=True)
        chances = np.exp(by_rule - peak)
        total = chances.sum(axis=-1, keepdims=True)
        second, average = chances @ _RULES / total, (np.log(total) + peak)[..., 0]
        if self.categorical.any():
            levels = lead[..., self.categorical, :]
            second[..., self.categorical, :] = expit(levels)
            average[..., self.categorical] = (np.logaddexp(0, levels) - np.log(2)).sum(axis=-1)
        return np.stack([1 - second, second], axis=-1), average + evidence[..., 0].sum(axis=-1)

    def _ranges(self, evidence: Floats) -> tuple[Floats, Floats]:
        """With more classes the bins are a Markov chain, solved forward and backward. Along a
        number the class is drawn anew about once for each class, and in a category at every level.
        """
        classes = evidence.shape[-1]
        anew = np.where(self.categorical[:, None], 1, -np.expm1(-classes * self._between))
        anew = np.maximum(anew, _TINY).T[..., None]
        peak = evidence.max(axis=-1, keepdims=True)
        likelihood = np.ascontiguousarray(np.moveaxis(np.exp(evidence - peak), -2, 0))
        average = peak.sum(axis=(-2, -1))
        ones = np.ones((classes, 1))
        before, after = np.full_like(likelihood, 1 / classes), np.ones_like(likelihood)
        for low, high in zip(range(BINS), reversed(range(BINS)), strict=True):
            before[low] *= likelihood[low]
            total = before[low] @ ones
            average += np.log(total[..., 0])
            if high:
                before[low + 1] = before[low] * ((1 - anew[low]) / total) + anew[low] / classes
                ahead, fresh = after[high] * likelihood[high], anew[high - 1]
                after[high - 1] = ahead * ((1 - fresh) / (ahead @ ones)) + fresh / classes
        chances = before * after
        return np.moveaxis(chances / (chances @ ones), 0, -2), average


def _by_frequency(values: Floats, levels: int) -> Indices:
    """The bin of each slot of a category: the commonest first."""
    counts = np.bincount(slots_of(values), minlength=levels + 2)
    return np.minimum(np.argsort(np.argsort(-counts, kind="stable")), BINS - 1)


def _quantile_edges(known: Floats) -> Floats:
    """The top of each bin but the last. The largest value lies above them all, however common."""
    lower = known[known < known.max(initial=-np.inf)]
    if not len(lower):
        return np.empty(0)
    edges = np.quantile(known, np.arange(1, BINS) / BINS, method="lower")
    return np.asarray(np.unique(np.minimum(edges, lower.max())))
