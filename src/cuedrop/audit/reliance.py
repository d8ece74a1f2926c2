"""A cue in the table's own names, units and words."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from cuedrop import sentences
from cuedrop.audit.findings import Band, Reliance, Share
from cuedrop.audit.ranking import NO_SOUGHT_WORD, Ranked, look_alikes
from cuedrop.cues import Cases, Codes, Cue, Flags, Floats
from cuedrop.tables import ColumnSpec
from cuedrop.tables.column import moment_of

_MISSING = "missing"
_MOST_BANDS = 8
_MOST_LISTED = 5


def describe_cue(ranked: Ranked, cases: Cases, labels: Codes, classes: Sequence[str]) -> Reliance:
    cue, column = ranked.cue, cases.specs[ranked.cue.column]
    alike = look_alikes(ranked, cases, labels)
    values, labels = cases.values[ranked.rows, cue.column], labels[ranked.rows]
    votes = cue.says(values)
    groups = _ranges(cue, column, values) if cue.cuts else _levels(column, values)
    if np.isnan(values).any():
        groups[_MISSING] = np.isnan(values)
    answers = {name: classes[votes[rows][0]] for name, rows in groups.items()}

    def band(name: str) -> Band:
        counts = np.bincount(labels[groups[name]], minlength=len(classes)).tolist()
        return Band(name, answers[name], dict(zip(classes, counts, strict=True)))

    cuts = tuple(_cut(column, cut, values) for cut in cue.cuts if np.isfinite(cut))
    by_range = tuple(classes[answer] for answer in cue.answers[: len(cuts) + 1] if cue.cuts)
    if cue.cuts:
        rule = _rule_by_range(column, cuts, by_range, answers.get(_MISSING))
    elif column.words:
        rule = _rule_by_word(column, answers)
    else:
        rule = _rule_by_level(column, answers)
    return Reliance(
        attribute=column.name,
        role=ranked.role,
        rule=rule,
        cuts=cuts,
        answers=by_range,
        levels={} if cue.cuts else answers,
        match=Share.of(votes == labels),
        look_alikes=tuple(cases.specs[other].name for other in alike),
        bands=tuple(map(band, list(groups)[: 2 * _MOST_BANDS])),
    )


def _levels(column: ColumnSpec, values: Floats) -> dict[str, Flags]:
    """The rows of each level, the commonest first."""
    levels, counts = np.unique(values[values >= 0], return_counts=True)
    return {_spell(column, v): values == v for v in levels[np.argsort(-counts, kind="stable")]}


def _ranges(cue: Cue, column: ColumnSpec, values: Floats) -> dict[str, Flags]:
    """The rows of a few stretches of values, from low to high. None straddles a cut."""
    known = values[~np.isnan(values)]
    quantiles = np.quantile(known, np.linspace(0, 1, _MOST_BANDS - 1)[1:-1], method="lower")
    edges = np.unique([-np.inf, *quantiles, *cue.cuts, np.inf])
    ranges = {}
    for low, high in pairwise(edges):
        if (rows := (values > low) & (values <= high)).any():
            ends = dict.fromkeys(_spell(column, end(values[rows])) for end in (np.min, np.max))
            ranges[" to ".join(ends)] = rows
    return ranges


def _spell(column: ColumnSpec, number: float) -> str:
    if column.levels:
        return column.levels[int(number)]
    if column.kind == "date":
        return moment_of(number).isoformat().removesuffix("T00:00:00")
    return f"{number:,.10g}"


def _cut(column: ColumnSpec, cut: float, values: Floats) -> float | str:
    """The cut with no more digits than the values beside it call for."""
    below, above = values[values <= cut].max(initial=-np.inf), values[values > cut]
    if column.kind != "number":
        return _spell(column, below if np.isfinite(below) else cut)
    rounded = (float(f"{cut:.{digits}g}") for digits in range(1, 18))
    return next((one for one in rounded if below < one < above.min(initial=np.inf)), cut)


def _rule_by_range(
    column: ColumnSpec, cuts: tuple[float | str, ...], answers: tuple[str, ...], gap: str | None
) -> str:
    spelled = [cut if isinstance(cut, str) else _spell(column, cut) for cut in cuts]
    above = "after" if column.kind == "date" else "above"
    steps = zip(reversed(answers), reversed(spelled), strict=False)
    clauses = [f"“{answer}” when {column.name} is {above} {cut}" for answer, cut in steps]
    if gap not in (None, answers[0]):
        clauses.append(f"“{gap}” when {column.name} is {_MISSING}")
    return ", ".join([*clauses, f"otherwise “{answers[0]}”"])


def _rule_by_level(column: ColumnSpec, answers: dict[str, str]) -> str:
    by_answer: dict[str, list[str]] = {}
    for level, answer in answers.items():
        by_answer.setdefault(answer, []).append(level)
    *named, (otherwise, _) = sorted(by_answer.items(), key=lambda pair: len(pair[1]))
    clauses = [f"“{answer}” when {column.name} is {listed(some, 'or')}" for answer, some in named]
    return ", ".join([*clauses, f"otherwise “{otherwise}”"])


def _rule_by_word(column: ColumnSpec, answers: dict[str, str]) -> str:
    """The words are looked for in the order of the levels, so the clauses keep it."""
    otherwise = answers.get(NO_SOUGHT_WORD) or next(iter(answers.values()))
    words = [word for word in column.levels[1:] if word in answers]
    while words and answers[words[-1]] == otherwise:
        words.pop()
    clauses = [
        f"“{answer}” when {column.name} mentions {listed(list(some), 'or')}"
        for answer, some in groupby(words, key=answers.get)
    ]
    if answers.get(_MISSING, otherwise) != otherwise:
        clauses.append(f"“{answers[_MISSING]}” when {column.name} is {_MISSING}")
    return ", ".join([*clauses, f"otherwise “{otherwise}”"])


def listed(names: Sequence[str], joint: str) -> str:
    """
    >>> listed(["age", "debt", "home"], "or"), listed(["age"], "and")
    ('age, debt or home', 'age')
    """
    if len(names) > _MOST_LISTED + 1:
        names = [*names[:_MOST_LISTED], f"{len(names) - _MOST_LISTED} more"]
    return sentences.listed(names, joint)
