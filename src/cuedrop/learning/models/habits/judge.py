"""Inferring a person's habit from their answers."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.special import softmax

from cuedrop.learning.arrays import Flags, Floats, Indices, Matrix, dense
from cuedrop.learning.models import prior
from cuedrop.learning.models.habits.answers import Answers
from cuedrop.learning.models.habits.bins import Bins
from cuedrop.learning.models.habits.few_cues import fit_few_cues
from cuedrop.learning.models.habits.habit import Explanations, Habit
from cuedrop.learning.models.habits.order import CueOrder, fit_order
from cuedrop.learning.models.habits.rules import Rules
from cuedrop.learning.models.habits.weighted_sum import fit_weighted_sum
from cuedrop.learning.models.habits.words import sought_words
from cuedrop.learning.models.pointing import NO_HINTS, Hints
from cuedrop.learning.models.shapes import SAMPLE_ROWS, Shape, Shapes
from cuedrop.tables import Column

# A habit is clear long before this many shown values, and the rest would only cost time.
_MOST_CELLS, _FEWEST_KEPT = 40_000, 200
_SURE = 0.9
_MOST_LEVELS_SUMMED = 300


class Judge:
    """Infers habits on one table, for which the `reference` rows stand."""

    def __init__(
        self,
        columns: Sequence[Column],
        reference: Indices,
        never_shown: Collection[str] = (),
        has_gaps: Flags | None = None,
    ) -> None:
        if has_gaps is None:
            has_gaps = np.array([np.isnan(column.numbers[reference]).any() for column in columns])
        reference = reference[:SAMPLE_ROWS]
        self.shapes = Shapes(columns, reference, has_gaps)
        self._visible = np.flatnonzero([column.name not in never_shown for column in columns])
        self._bins = Bins([one for one in columns if one.name not in never_shown], reference)
        self._rules = Rules(self._bins)
        # The quick sum that competes with the other explanations has no finer bends than a fold.
        kinds = self.shapes.kinds
        self._scales = np.array(prior.SHAPES)[kinds] * ~np.isin(kinds, [Shape.RANK, Shape.WAVE])

    def habit(
        self,
        rows: Indices,
        shown: Flags,
        labels: Indices,
        class_count: int,
        hints: Hints = NO_HINTS,
    ) -> Habit:
        """`shown` has the shape (answers, visible attributes)."""
        kept = _thinned(rows, shown, labels)
        count, rows, shown, labels = len(labels), rows[kept], shown[kept], labels[kept]
        order = self.order(rows, shown, labels, class_count, hints)
        of_all = np.zeros((len(rows), len(self.shapes.columns)), dtype=bool)
        of_all[:, self._visible] = shown
        design = self.shapes.design(rows, of_all)
        features, kinds, owners = self._summed(design)
        # Where a cue seems to be a band, the sum may well bend too.
        bands = np.minimum(*map(order.turning, order.votes.T[[0, -1]])) * order.sureness
        features[:, :-1] *= np.where(
            kinds == Shape.FOLD, (bands**2 / prior.SHAPES[Shape.FOLD]).clip(1)[owners], 1
        )
        few, summed = fit_few_cues(order), fit_weighted_sum(features, labels, class_count)
        stepped = order.log_scores.sum() - order.bins.prices @ np.minimum(order.decided, 1)
        one_cue = np.logaddexp(stepped, _gradual_score(order, features, owners))
        scores = one_cue, stepped + few.log_odds, summed.log_score, _guessing_score(order.answers)
        swings = _swings(features, summed.theta, owners[:, None] == np.arange(len(order.bins)))
        return Habit(
            count,
            Explanations(*softmax(scores).tolist()),
            order,
            few,
            swings,
            summed.chances,
            design,
            hints.statement,
        )

    def order(
        self,
        rows: Indices,
        shown: Flags,
        labels: Indices,
        class_count: int,
        hints: Hints = NO_HINTS,
    ) -> CueOrder:
        """The one-cue explanation alone. Every answer must show an attribute."""
        texts = {at: one for at, one in enumerate(self._bins.columns) if one.spec.words}

        def fit(words: Mapping[int, list[int]]) -> CueOrder:
            bins = self._bins.looking_for(words)
            answers = Answers(bins.of(rows), shown, labels, class_count)
            return fit_order(bins, self._rules, answers, hints)

        words = {
            at: sought_words(one, rows[shown[:, at]], labels[shown[:, at]], hints.statement)
            for at, one in texts.items()
        }
        order, better = fit(words), dict(words)
        # The answers that an earlier cue decided drown the words of a later one.
        for at, column in texts.items():
            is_earlier = (order.ranks < order.ranks[at]) & (order.sureness > _SURE)
            left = shown[:, at] & ~shown[:, is_earlier].any(axis=1)
            if 0 < left.sum() < shown[:, at].sum():
                found = sought_words(column, rows[left], labels[left], hints.statement, least=0)
                better[at] = found or words[at]
        return order if better == words else fit(better)

    def _summed(self, design: Matrix) -> tuple[Floats, Indices, Indices]:
        """The part of the design that a quick sum reads, and each column's kind and owner."""
        counts = (design != 0).sum(axis=0)[:-1]
        is_read = (counts > 0) & (self._scales > 0)
        levels = np.flatnonzero(is_read & (self.shapes.kinds >= Shape.LEVEL))
        is_read[levels[np.argsort(-counts[levels], kind="stable")[_MOST_LEVELS_SUMMED:]]] = False
        features = dense(design[:, np.append(is_read, True)]) * np.append(self._scales[is_read], 1)
        return (
            features,
            self.shapes.kinds[is_read],
            self._visible.searchsorted(self.shapes.owners[is_read]),
        )


def infer_habit(columns: Sequence[Column], shown: Flags, labels: Indices) -> tuple[Judge, Habit]:
    """How the person who gave `labels` decides, where their rows are all there is of the table."""
    rows = np.arange(len(labels))
    judge = Judge(columns, rows)
    return judge, judge.habit(rows, shown, labels, max(int(labels.max()) + 1, 2))


def _gradual_score(order: CueOrder, features: Floats, owners: Indices) -> float:
    """A weighted sum of the first cue alone is one cue too, whose cut is soft or lies within a
    bin. It pays for naming that cue.
    """
    answers = order.answers
    own, shows_it = np.append(owners == order.first, True), answers.shown[:, order.first]
    alone = fit_weighted_sum(
        features[shows_it][:, own], answers.labels[shows_it], answers.class_count
    )
    return float(alone.log_score + order.log_scores[~shows_it].sum() - np.log(len(order.bins)) / 2)


def _swings(features: Floats, theta: Floats, is_own: Flags) -> Floats:
    """How far each attribute moves a sum. `is_own` has the shape (features, attributes)."""
    count = max(len(features), 1)
    centred = (features - features.sum(axis=0) / count)[:, :-1]
    parts = centred @ (theta[:, :-1, None] * is_own)
    return np.asarray(np.sqrt(np.square(parts).sum(axis=(0, 1)) / count))


def _thinned(rows: Indices, shown: Flags, labels: Indices) -> Indices:
    """The answers to read, picked by their content, so that their order makes no difference."""
    kept = np.flatnonzero(shown.any(axis=1))
    most = max(_FEWEST_KEPT, len(kept) * _MOST_CELLS // max(int(shown.sum()), 1))
    if len(kept) <= most:
        return kept
    order = kept[np.lexsort((labels[kept], rows[kept]))]
    return np.asarray(order[np.arange(most) * len(kept) // most])


def _guessing_score(answers: Answers) -> float:
    """Answers at fixed rates. The other explanations can mimic that, and each has two settings
    that were fitted to all the answers, so they pay log(answers) as in Schwarz's criterion.
    """
    counts = np.bincount(answers.labels)
    others = (counts[answers.labels] - 0.5) / (len(answers) - 1 + answers.class_count / 2)
    score = (1 - prior.NEGLIGIBLE) * np.log(others).sum()
    return float(score + np.log(prior.GUESSING_ODDS * (len(answers) + 1)))
