"""How well each way of deciding predicts the answers, cross-validated."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import product

import numpy as np

from cuedrop.audit.findings import MODEL_NAMES, Fit, Model
from cuedrop.audit.ranking import cases_for, ordered_cues
from cuedrop.cues import Codes, Flags, Floats
from cuedrop.cues.cue import rank_cues
from cuedrop.cues.heuristics import Step, Tree, fit_tally, fit_tree
from cuedrop.evaluation import estimate_share
from cuedrop.learning.encoding import Encoder
from cuedrop.learning.models.fitting import LogisticFitter
from cuedrop.learning.models.habits.judge import Judge
from cuedrop.tables import Column

FOLDS = 5
# The luck of the folds is large beside the interval of a few dozen answers, so they are drawn up to
# three times, unless the table is so wide that this would be slow.
_ANSWERS_A_REPEAT, _ENOUGH_PREDICTIONS, _MOST_COLUMNS_FITTED = 30, 300, 90


def cross_validate(
    judge: Judge, columns: Sequence[Column], shown: Flags, labels: Codes, seed: int
) -> dict[Model, Fit]:
    """The folds do not depend on the labels, so that a revised answer moves no row to another."""
    count, encoder = len(labels), Encoder.fit(columns)
    features = encoder.encode(columns).astype(np.float64) * shown[:, encoder.owners]
    hits = dict.fromkeys(MODEL_NAMES, 0.0)
    # The rival gets its full due: left-out folds would punish it where the classes are even.
    hits["guess"] = np.bincount(labels).max()
    limits = count // _ANSWERS_A_REPEAT, _ENOUGH_PREDICTIONS // count
    repeats = max(1, min(*limits, _MOST_COLUMNS_FITTED // len(columns)))
    draws = np.random.default_rng(seed).permuted([np.arange(count) % FOLDS] * repeats, axis=1)
    for folds, fold in product(draws, range(FOLDS)):
        tested = folds == fold
        fitted = np.flatnonzero(~tested & shown.any(axis=1))
        known, commonest = labels[fitted], int(np.bincount(labels[~tested]).argmax())
        order = judge.order(fitted, shown[fitted], known, labels.max() + 1)
        cases = cases_for(order, columns, shown)
        seen, unseen = cases.take(fitted), cases.take(tested)
        steps = tuple(Step(ranked.cue, None) for ranked in ordered_cues(order, seen, known))
        cues = rank_cues(seen, known)
        predicted: dict[Model, Codes] = {
            "one-cue": Tree(steps, commonest).says(unseen),
            "tree": fit_tree(cues, seen, known, commonest).says(unseen),
            "tally": fit_tally(cues, seen, known, commonest).says(unseen),
            "weighted-sum": _weighted_sum(features[~tested], labels[~tested], features[tested]),
        }
        for model, answers in predicted.items():
            hits[model] += np.count_nonzero(answers == labels[tested]) / repeats
    return {
        model: Fit(**asdict(estimate_share(round(hits[model]), count)), count=count, name=name)
        for model, name in MODEL_NAMES.items()
    }


def _weighted_sum(features: Floats, labels: Codes, others: Floats) -> Codes:
    named, codes = np.unique(labels, return_inverse=True)
    if len(named) < 2:
        return named.repeat(len(others))
    design = np.column_stack([features, np.ones(len(codes))])
    fitted = LogisticFitter(len(named)).fit(design, codes, np.ones(len(codes)), None)
    return np.asarray(named[fitted.logits(others).argmax(axis=1)])
