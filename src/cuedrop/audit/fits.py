"""How well each way of deciding predicts the answers, cross-validated."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

import numpy as np

from cuedrop.audit.findings import MODEL_NAMES, Fit, Model
from cuedrop.audit.ranking import ordered_cues
from cuedrop.cues import Cases, Codes, Floats, Step, Tally, Tree, fit_tally, fit_tree
from cuedrop.evaluation import estimate_share
from cuedrop.learning.encoding import Encoder
from cuedrop.tables import Column

FOLDS = 5
# With few answers the luck of the folds is large, so they are drawn up to three times.
_MOST_REPEATS, _ENOUGH_PREDICTIONS = 3, 300


def cross_validate(
    cases: Cases, labels: Codes, columns: Sequence[Column], seed: int
) -> dict[Model, Fit]:
    """The folds do not depend on the labels, so that a revised answer moves no row to another."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import RepeatedKFold

    count, features = len(labels), features_of(cases, columns)
    repeats = min(max(_ENOUGH_PREDICTIONS // count, 1), _MOST_REPEATS)
    folds = RepeatedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=seed % 2**32)
    hits = dict.fromkeys(MODEL_NAMES, 0.0)
    # The rival gets its full due: left-out folds would punish it where the classes are even.
    hits["guess"] = np.bincount(labels).max()
    for fitted, tested in folds.split(labels):
        known = labels[fitted]
        predicted = {
            model: fit(cases.take(fitted), known).says(cases.take(tested))
            for model, fit in _HEURISTICS.items()
        }
        predicted["weighted-sum"] = known[:1]
        if np.ptp(known):
            weighed = LogisticRegression(max_iter=1000).fit(features[fitted], known)
            predicted["weighted-sum"] = weighed.predict(features[tested])
        for model, answers in predicted.items():
            hits[model] += np.count_nonzero(answers == labels[tested]) / repeats
    return {
        model: Fit(**asdict(estimate_share(round(hits[model]), count)), count=count, name=name)
        for model, name in MODEL_NAMES.items()
    }


def features_of(cases: Cases, columns: Sequence[Column]) -> Floats:
    """The cases as the learner's features, with a hidden attribute at its mean of 0."""
    own = [
        Column(c.spec, values, values) for c, values in zip(columns, cases.values.T, strict=True)
    ]
    encoder = Encoder.fit(own)
    widths = [len(part.feature_names) for part in encoder.parts]
    return np.asarray(encoder.encode(own) * cases.shown.repeat(widths, axis=1), np.float64)


def _one_cue(cases: Cases, labels: Codes) -> Tree:
    steps = tuple(Step(ranked.cue, None) for ranked in ordered_cues(cases, labels))
    return Tree(steps, int(np.bincount(labels).argmax()))


_HEURISTICS: dict[Model, Callable[[Cases, Codes], Tree | Tally]] = {
    "one-cue": _one_cue,
    "tree": fit_tree,
    "tally": fit_tally,
}
