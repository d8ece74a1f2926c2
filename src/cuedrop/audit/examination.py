"""The audit of one annotator."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuedrop.audit.findings import Finding, Share
from cuedrop.audit.fits import cross_validate
from cuedrop.audit.ranking import further_cues, ordered_cues
from cuedrop.audit.reliance import describe_cue
from cuedrop.audit.summary import summarise
from cuedrop.audit.verdict import weigh
from cuedrop.cues import Cases, Codes
from cuedrop.tables import Column

# Beyond this many, a random sample is examined: more answers would hardly move a share.
MOST_ANSWERS = 2000
FEWEST_ANSWERS = 10


def examine(
    name: str | None,
    cases: Cases,
    labels: Codes,
    outcomes: Codes | None,
    columns: Sequence[Column],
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
        finding = replace(finding, fits=cross_validate(cases, labels, columns, seed))
        finding = _with_cues(finding, cases, labels, columns, classes)
    return replace(finding, summary=summarise(finding))


def _sample(cases: Cases, labels: Codes, seed: int) -> Codes:
    """The answers to examine. They are sorted first, so the order in which they came is lost."""
    order = np.lexsort([labels, *cases.shown.T, *cases.values.T])
    return np.random.default_rng(seed).permutation(order)[:MOST_ANSWERS]


def _with_cues(
    finding: Finding, cases: Cases, labels: Codes, columns: Sequence[Column], classes: Sequence[str]
) -> Finding:
    ranked = ordered_cues(cases, labels)
    if not ranked:
        return finding
    verdict, confidence = weigh(cases, labels, ranked[0].cue.column)
    if verdict == "several-cues":
        ranked = [ranked[0], *further_cues(cases, labels, ranked[0].cue)]
    cues = tuple(describe_cue(one, cases, labels, columns, classes) for one in ranked if one.stands)
    top_cue = cues[0].attribute if cues else None
    return replace(finding, top_cue=top_cue, verdict=verdict, confidence=confidence, cues=cues)
