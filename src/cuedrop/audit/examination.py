"""The audit of one annotator: the learner's own belief about them, put into a finding."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuedrop.audit.conclusion import conclude
from cuedrop.audit.findings import Finding, Share
from cuedrop.audit.fits import cross_validate
from cuedrop.audit.ranking import cases_for
from cuedrop.audit.reliance import describe_cue
from cuedrop.audit.statements import Conduct, with_statement
from cuedrop.audit.summary import summarise
from cuedrop.cues import Codes, Flags, Floats
from cuedrop.learning.models.habits.judge import infer_habit
from cuedrop.learning.record.statement import Statement
from cuedrop.tables import Column

# Beyond this many, a random sample is examined: more answers would hardly move a share.
MOST_ANSWERS = 2000
FEWEST_ANSWERS = 10


def examine(
    name: str | None,
    columns: Sequence[Column],
    rows: Codes,
    shown: Flags,
    labels: Codes,
    outcomes: Codes | None,
    classes: Sequence[str],
    seed: int,
    statement: Statement = (),
) -> Finding:
    """The statement is set beside the verdict, and has no part in it."""
    table, conduct = columns, None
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
        hidden_share=float(1 - shown.mean()) if len(labels) else 0.0,
        cues=(),
        fits={},
        accuracy=Share.of(known) if len(known) else None,
    )
    if len(labels) >= FEWEST_ANSWERS and np.count_nonzero(counts) > 1:
        kept = _sample([_sortable(column)[rows] for column in columns], shown, labels, seed)
        columns = [column.take(rows[kept]) for column in columns]
        shown, labels = shown[kept], labels[kept]
        judge, habit = infer_habit(columns, shown, labels)
        cases = cases_for(habit.order, columns, shown)
        fits = cross_validate(judge, columns, shown, labels, seed)
        verdict, confidence, ranked = conclude(habit, fits, cases, labels)
        cues = tuple(describe_cue(one, cases, labels, classes) for one in ranked)
        finding = replace(
            finding,
            top_cue=cues[0].attribute if cues else None,
            verdict=verdict,
            confidence=confidence,
            cues=cues,
            fits=fits,
        )
        if verdict != "unclear":
            conduct = Conduct(columns, cases, labels, classes, ranked, verdict == "several-cues")
    finding = replace(finding, summary=summarise(finding))
    return with_statement(finding, statement, table, conduct) if statement else finding


def _sortable(column: Column) -> Floats:
    return column.numbers if column.has_numbers else column.filled().rank("dense").to_numpy()


def _sample(values: Sequence[Floats], shown: Flags, labels: Codes, seed: int) -> Codes:
    """The answers to examine. They are sorted first, so the order in which they came is lost."""
    order = np.lexsort([labels, *shown.T, *values])
    return np.random.default_rng(seed).permutation(order)[:MOST_ANSWERS]
