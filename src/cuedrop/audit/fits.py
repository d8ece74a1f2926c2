"""How well each way of deciding predicts the answers, cross-validated."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from cuedrop.audit.findings import MODEL_NAMES, Fit, Model
from cuedrop.audit.ranking import for_the_belief, ordered_cues
from cuedrop.cues import Cases, Codes, Floats, Step, Tree, fit_tally, fit_tree
from cuedrop.evaluation import estimate_share
from cuedrop.learning.encoding import Encoder
from cuedrop.learning.models.annotators.habit import infer_habit
from cuedrop.learning.models.fitting import LogisticFitter
from cuedrop.tables import Column

FOLDS = 5
# With few answers the luck of the folds is large, so they are drawn up to three times, unless
# the table is so wide that this would be slow.
_MOST_REPEATS, _ENOUGH_PREDICTIONS, _MOST_COLUMNS_FITTED = 3, 300, 90


def cross_validate(
    columns: Sequence[Column], cases: Cases, labels: Codes, seed: int
) -> dict[Model, Fit]:
    """The folds do not depend on the labels, so that a revised answer moves no row to another."""
    from sklearn.model_selection import RepeatedKFold

    count, features = len(labels), _features(columns, cases)
    handed = for_the_belief(columns, cases, labels)
    repeats = max(
        1, min(_MOST_REPEATS, _ENOUGH_PREDICTIONS // count, _MOST_COLUMNS_FITTED // cases.width)
    )
    folds = RepeatedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=seed % 2**32)
    hits = dict.fromkeys(MODEL_NAMES, 0.0)
    # The rival gets its full due: left-out folds would punish it where the classes are even.
    hits["guess"] = np.bincount(labels).max()
    for fitted, tested in folds.split(labels):
        seen, known, unseen = cases.take(fitted), labels[fitted], cases.take(tested)
        habit = infer_habit([column.take(fitted) for column in handed], known, seen.shown)
        steps = tuple(Step(ranked.cue, None) for ranked in ordered_cues(habit, seen, known))
        predicted: dict[Model, Codes] = {
            "one-cue": Tree(steps, int(np.bincount(known).argmax())).says(unseen),
            "tree": fit_tree(seen, known).says(unseen),
            "tally": fit_tally(seen, known).says(unseen),
            "weighted-sum": _weighted_sum(features[fitted], known, features[tested]),
        }
        for model, answers in predicted.items():
            hits[model] += np.count_nonzero(answers == labels[tested]) / repeats
    return {
        model: Fit(**asdict(estimate_share(round(hits[model]), count)), count=count, name=name)
        for model, name in MODEL_NAMES.items()
    }


def _features(columns: Sequence[Column], cases: Cases) -> Floats:
    """The cases as the learner's features, with a hidden attribute at its mean of 0."""
    own = [Column(one.spec, v, v) for one, v in zip(columns, cases.values.T, strict=True)]
    encoder = Encoder.fit(own)
    widths = [len(part.feature_names) for part in encoder.parts]
    return np.asarray(encoder.encode(own) * cases.shown.repeat(widths, axis=1), np.float64)


def _weighted_sum(features: Floats, labels: Codes, others: Floats) -> Codes:
    named, codes = np.unique(labels, return_inverse=True)
    if len(named) < 2:
        return named.repeat(len(others))
    design = np.column_stack([features, np.ones(len(codes))])
    fitted = LogisticFitter(len(named)).fit(design, codes, np.ones(len(codes)), None)
    return np.asarray(named[fitted.logits(others).argmax(axis=1)])
