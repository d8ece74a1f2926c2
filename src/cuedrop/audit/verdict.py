"""One cue or several? Bayesian model comparison on the rows that showed the best cue.

Evidence, unlike a cross-validated score, stays valid when active learning chose the rows.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cuedrop.audit.evidence import SLIPS, constant_evidence, cue_evidence, log_mean, slipping
from cuedrop.audit.weighted import fit_weighted_sum
from cuedrop.cues import Cases, Codes, Cue, Features, Floats

# Settings of a second cue: it splits rows where the first is obeyed from rows where it is not.
_OVERRULED = np.array([(0.01, 0.3), (0.01, 0.6), (0.01, 0.95), (0.1, 0.5), (0.1, 0.9), (0.25, 0.6)])
_OVERRULING = np.log(np.stack([1 - _OVERRULED, _OVERRULED], axis=2))


def parts(cases, labels, classes, cue):
    rows = cases.shown[:, cue.column]
    cases, labels = cases.take(rows), labels[rows]
    out = {"n": len(labels), "d": cases.width}
    out["null"] = constant_evidence(np.bincount(labels, minlength=classes))
    out["hard"] = log_mean([
        log_mean(cue_evidence(cases.values[:, c], labels, slipping(classes), categorical=cases.categorical[c]))
        if cases.shown[:, c].all() else -np.inf for c in range(cases.width)])
    votes = cue.says(cases.values[:, cue.column])
    dep = (votes != labels).astype(np.intp)
    out["match"] = 1 - dep.mean()
    out["minor"] = len(labels) - np.bincount(labels).max()
    sym = log_mean(dep.sum() * np.log(SLIPS) + (len(dep) - dep.sum()) * np.log1p(-SLIPS))
    const = same = 0; other = []
    for v in np.unique(votes):
        side, y = cases.take(votes == v), dep[votes == v]
        base = constant_evidence(np.bincount(y, minlength=2))
        const += base
        g = []
        for c in range(cases.width):
            r, values = side.seen(c)
            g.append(log_mean(cue_evidence(values, y[r], _OVERRULING, categorical=cases.categorical[c])) + (constant_evidence(np.bincount(y[~r], minlength=2))) - base if r.any() else 0)
        same += log_mean([0, g.pop(cue.column)])
        other.append(log_mean(g))
    out["sides"] = const - sym
    out["same"] = const - sym + same
    out["second"] = const - sym + np.logaddexp.reduce([*other, sum(other)]) - np.log(len(other) + 1)
    f = Features.fit(cases); X = f.encode(cases); own = f.column == cue.column
    v = cases.values.copy()
    from scipy.stats import rankdata
    num = ~cases.categorical
    v[:, num] = rankdata(v[:, num], axis=0, nan_policy="omit")
    rc = Cases(v, cases.categorical, cases.shown); R = Features.fit(rc).encode(rc)
    ld = np.log(cases.width)
    for name, Z in (("raw", X), ("rank", R)):
        out["soft_" + name] = fit_weighted_sum(Z[:, own], labels, classes).evidence - ld
        out["dense_" + name] = fit_weighted_sum(Z, labels, classes).evidence
        a, b = np.sqrt((Z[:, own] ** 2).sum()) or 1, np.sqrt((Z[:, ~own] ** 2).sum()) or 1
        out["boost_" + name] = fit_weighted_sum(Z * np.where(own, b / a, 1), labels, classes).evidence - ld
        V = votes[:, None] - votes.mean(); a = np.sqrt((V ** 2).sum()) or 1
        out["vote_" + name] = fit_weighted_sum(np.hstack([V * b / a, Z[:, ~own]]), labels, classes).evidence - sym
    return out
