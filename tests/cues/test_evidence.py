from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import beta, expit

from cuedrop.cues import Cases
from cuedrop.cues.evidence import cue_evidence, weighted_sum_evidence

RATES = (0.1, 0.7)
cells = st.tuples(st.sampled_from([0.0, 1.0, 2.0, np.nan]), st.booleans(), st.booleans())


@given(st.lists(cells, min_size=1, max_size=9), st.booleans())
def test_a_cues_evidence_is_the_mean_over_every_rule(rows, categorical):
    values, shown, yes = (np.array(part) for part in zip(*rows, strict=True))
    levels = np.unique(values[shown & ~np.isnan(values)])
    if categorical or len(levels) < 2:
        rules = list(product([0, 1], repeat=len(levels)))
    else:
        rules = [(levels > cut) ^ flip for cut in levels[:-1] for flip in (False, True)]
    likelihoods = []
    for rule, gap in product(rules, [0, 1]):
        states = dict(zip(levels, map(int, rule), strict=True))
        chances = np.array([RATES[states.get(value, gap)] for value in values[shown]])
        likelihoods.append(np.where(yes[shown], chances, 1 - chances).prod())
    guessed = beta(0.5 + sum(yes[~shown]), 0.5 + sum(~yes[~shown])) / np.pi

    # A second column shows that columns do not mix.
    both = np.column_stack([np.arange(len(values)), values]), np.column_stack([shown, shown])
    cases = Cases(both[0], np.array([False, categorical]), both[1])
    evidence = cue_evidence(cases, yes, np.ones(len(yes)), np.array([RATES]))
    assert evidence[0, 1] == pytest.approx(np.log(np.mean(likelihoods) * guessed))


@pytest.mark.parametrize("width", [2, 30])
def test_a_weighted_sums_evidence_is_near_a_monte_carlo(width):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(12, width)) / np.sqrt(width)
    yes = features.sum(axis=1) > 0
    logits = rng.normal(size=(100_000, width)) @ features.T + rng.normal(0, 2, (100_000, 1))
    expected = np.log(expit(np.where(yes, logits, -logits)).prod(axis=1).mean())
    assert weighted_sum_evidence(features, yes, np.ones(12)) == pytest.approx(expected, abs=0.2)
