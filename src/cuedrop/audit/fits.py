"""How well each way of deciding predicts the answers, cross-validated."""

from collections.abc import Callable

import numpy as np

from cuedrop.audit.findings import Model, Share
from cuedrop.audit.ranking import ordered_cues
from cuedrop.cues import Cases, Codes, Features, Step, Tree, fit_tally, fit_tree

FOLDS = 5

_Rule = Callable[[Cases], Codes]


def cross_validate(cases: Cases, labels: Codes) -> dict[Model, Share]:
    """The rows must come in random order."""
    from sklearn.model_selection import KFold, StratifiedKFold

    rarest = np.unique_counts(labels).counts.min()
    folds = list((StratifiedKFold if rarest >= FOLDS else KFold)(FOLDS).split(labels, labels))
    fits = {}
    for model, fit in _FITTERS.items():
        predicted = np.empty_like(labels)
        for fitted, tested in folds:
            known = labels[fitted]
            rule = (fit if np.ptp(known) else _guess)(cases.take(fitted), known)
            predicted[tested] = rule(cases.take(tested))
        fits[model] = Share.of(predicted == labels)
    return fits


def _guess(cases: Cases, labels: Codes) -> _Rule:
    return Tree((), int(np.bincount(labels).argmax())).says


def _one_cue(cases: Cases, labels: Codes) -> _Rule:
    steps = tuple(Step(ranked.cue, None) for ranked in ordered_cues(cases, labels))
    return Tree(steps, int(np.bincount(labels).argmax())).says


def _weighted_sum(cases: Cases, labels: Codes) -> _Rule:
    from sklearn.linear_model import LogisticRegression

    features = Features.fit(cases)
    if not len(features.column):
        return _guess(cases, labels)
    model = LogisticRegression(max_iter=1000).fit(features.encode(cases), labels)
    return lambda others: model.predict(features.encode(others))


_FITTERS: dict[Model, Callable[[Cases, Codes], _Rule]] = {
    "guess": _guess,
    "one-cue": _one_cue,
    "tree": lambda cases, labels: fit_tree(cases, labels).says,
    "tally": lambda cases, labels: fit_tally(cases, labels).says,
    "weighted-sum": _weighted_sum,
}
