"""The few words of a list or a text that a person seems to look for."""

import numpy as np
from scipy.special import gammaln

from cuedrop.learning.arrays import Floats, Indices, dense
from cuedrop.tables import Column

MOST_WORDS = 3


def sought_words(column: Column, rows: Indices, labels: Indices) -> list[int]:
    """The word that best parts the labels, then any that part the rest by more than its price."""
    mentions, marks = column.mentions[rows], np.eye(labels.max(initial=1) + 1)[labels]
    words: list[int] = []
    while len(words) < MOST_WORDS:
        with_it, in_all = dense(mentions.T @ marks), marks.sum(axis=0)
        gains = _evidence(with_it) + _evidence(in_all - with_it) - _evidence(in_all)
        # Of words that always come together, the longest is likeliest to carry the meaning.
        tied = np.flatnonzero(gains >= gains.max() - 1e-9).tolist()
        best = max(tied, key=lambda word: len(column.spec.words[word]))
        if words and gains[best] <= price_of_a_word(column):
            break
        words.append(best)
        marks *= 1 - mentions[:, [best]].toarray()
    return words


def price_of_a_word(column: Column) -> float:
    """In log probability. The best of many words parts even random answers a little."""
    return float(np.log(len(column.spec.words)))


def _evidence(counts: Floats) -> Floats:
    """The log probability of labels with these counts, averaged over their unknown rates."""
    each = 1 / counts.shape[-1]
    return np.asarray(
        (gammaln(counts + each) - gammaln(each)).sum(-1) - gammaln(counts.sum(-1) + 1)
    )
