"""How well each way of deciding predicts the answers, cross-validated."""

from dataclasses import asdict

import numpy as np

from cuedrop.audit.findings import MODEL_NAMES, Fit, Model
from cuedrop.audit.ranking import ordered_cues, sharpened
from cuedrop.cues import Cases, Codes, Floats
from cuedrop.cues.heuristics import Step, Tree, fit_tally, fit_tree
from cuedrop.evaluation import estimate_share
from cuedrop.learning.encoding import encode_cases
from cuedrop.learning.models.annotators.habit import infer_habit
from cuedrop.learning.models.fitting import LogisticFitter

FOLDS = 5
# With few answers the luck of the folds is large, so they are drawn up to three times, unless
# the table is so wide that this would be slow.
_MOST_REPEATS, _ENOUGH_PREDICTIONS, _MOST_COLUMNS_FITTED = 3, 300, 90


def cross_validate(cases: Cases, labels: Codes, seed: int) -> dict[Model, Fit]:
    """The folds do not depend on the labels, so that a revised answer moves no row to another."""
    from sklearn.model_selection import RepeatedKFold

    count, sharp = len(labels), sharpened(cases, labels)
    features = encode_cases(cases)[1].astype(np.float64)
    repeats = max(
        1, min(_MOST_REPEATS, _ENOUGH_PREDICTIONS // count, _MOST_COLUMNS_FITTED // cases.width)
    )
    folds = RepeatedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=seed % 2**32)
    hits = dict.fromkeys(MODEL_NAMES, 0.0)
    # The rival gets its full due: left-out folds would punish it where the classes are even.
    hits["guess"] = np.bincount(labels).max()
    for fitted, tested in folds.split(labels):
        seen, known, unseen = cases.take(fitted), labels[fitted], cases.take(tested)
        habit = infer_habit(sharp.take(fitted), known)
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


def _weighted_sum(features: Floats, labels: Codes, others: Floats) -> Codes:
    named, codes = np.unique(labels, return_inverse=True)
    if len(named) < 2:
        return named.repeat(len(others))
    design = np.column_stack([features, np.ones(len(codes))])
    fitted = LogisticFitter(len(named)).fit(design, codes, np.ones(len(codes)), None)
    return np.asarray(named[fitted.logits(others).argmax(axis=1)])
