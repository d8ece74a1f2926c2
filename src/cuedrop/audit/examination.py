"""The audit of one annotator: the learner's own belief about them, put into a finding."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuedrop.audit.conclusion import conclude
from cuedrop.audit.findings import Finding, Share
from cuedrop.audit.fits import cross_validate
from cuedrop.audit.reliance import describe_cue
from cuedrop.audit.summary import summarise
from cuedrop.cues import Cases, Codes

# Beyond this many, a random sample is examined: more answers would hardly move a share.
MOST_ANSWERS = 2000
FEWEST_ANSWERS = 10


def examine(
    name: str | None,
    cases: Cases,
    labels: Codes,
    outcomes: Codes | None,
    classes: Sequence[str],
    seed: int,
) -> Finding:
    counts = np.bincount(labels, minlength=len(classes)).tolist()
    known = np.array([]) if outcomes is None else (outcomes == labels)[outcomes >= 0]
    finding = Finding(
        annotator=name,
        top_cue=None,
        verdict="unclear",
        confidence=None,
        summary="",
        answers=len(labels),
        class_counts=dict(zip(classes, counts, strict=True)),
        hidden_share=float(1 - cases.shown.mean()),
        cues=(),
        fits={},
        accuracy=Share.of(known) if len(known) else None,
    )
    if len(labels) >= FEWEST_ANSWERS and np.count_nonzero(counts) > 1:
        rows = _sample(cases, labels, seed)
        cases, labels = cases.take(rows), labels[rows]
        verdict, confidence, ranked = conclude(cases, labels)
        cues = tuple(describe_cue(one, cases, labels, classes) for one in ranked)
        finding = replace(
            finding,
            top_cue=cues[0].attribute if cues else None,
            verdict=verdict,
            confidence=confidence,
            cues=cues,
            fits=cross_validate(cases, labels, seed),
        )
    return replace(finding, summary=summarise(finding))


def _sample(cases: Cases, labels: Codes, seed: int) -> Codes:
    """The answers to examine. They are sorted first, so the order in which they came is lost."""
    order = np.lexsort([labels, *cases.shown.T, *cases.values.T])
    return np.random.default_rng(seed).permutation(order)[:MOST_ANSWERS]
