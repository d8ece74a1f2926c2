"""The few words of a list or a text that a person seems to look for."""

import numpy as np
from scipy.special import gammaln

from cuedrop.learning.arrays import Floats, Indices, dense
from cuedrop.learning.models.pointing import Pointers, listed
from cuedrop.tables import Column

MOST_WORDS = 3


def sought_words(
    column: Column, rows: Indices, labels: Indices, statement: Pointers, least: int = 1
) -> list[int]:
    """The `least` words that best part the labels, then any that earn their price."""
    mentions, marks = column.mentions[rows], np.eye(labels.max(initial=1) + 1)[labels]
    words: list[int] = []
    stated = [w for cue in statement if cue.attribute == column.name for w in listed(cue.direction)]
    # A stated word has no price, and is looked for until the answers show better ones.
    bonus = (price_of_a_word(column) + 1) * np.isin(column.spec.words, stated) if stated else 0
    while len(words) < MOST_WORDS:
        with_it, in_all = dense(mentions.T @ marks), marks.sum(axis=0)
        gains = _evidence(with_it) + _evidence(in_all - with_it) - _evidence(in_all)
        gains += bonus
        gains[words] = -np.inf
        # Of words that always come together, the longest is likeliest to carry the meaning.
        tied = np.flatnonzero(gains >= gains.max() - 1e-9).tolist()
        best = max(tied, key=lambda word: len(column.spec.words[word]))
        if len(words) >= least and gains[best] <= price_of_a_word(column):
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
