"""What a person says that they go by, set beside what their answers alone show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from cuedrop.audit.findings import Claim, Finding, Standing
from cuedrop.audit.ranking import Ranked
from cuedrop.audit.reliance import listed
from cuedrop.cues import Cases, Codes, Flags, Floats, votes_of
from cuedrop.cues.cases import median_of
from cuedrop.learning.encoding import Encoder
from cuedrop.learning.models.pointing import in_words, rows_meant
from cuedrop.learning.record.statement import Direction, StatedCue, Statement
from cuedrop.tables import Column

_REMARKS: dict[Standing, str] = {
    "followed": "the answers follow it",
    "reversed": "the answers go the other way",
    "unused": "the answers do not follow it",
    "untested": "seldom or never free to decide",
    "unsettled": "the answers cannot tell yet",
}
_FEWEST_FREE = 10
# In standard errors. A mismatch accuses someone, so it needs more.
_SURE_OF_A_MATCH, _SURE_OF_A_MISMATCH = 2, 3.5
# A cue is unused if a standard deviation of it surely moves the answers by less than this many.
_SLIGHT = 0.15
_RIDGE = 3  # Lets the other attributes be allowed for, even where they outnumber the answers.


@dataclass(frozen=True)
class Conduct:
    """The answers behind a clear verdict, and the cues that were found in them."""

    columns: Sequence[Column]
    cases: Cases
    labels: Codes
    classes: Sequence[str]
    ranked: Sequence[Ranked]
    weighs: bool

    def rows_free(self, place: int) -> Flags:
        """Where an attribute could move the answer. One cue leaves no room for a later one."""
        earlier = [] if self.weighs else [one.cue.column for one in self.ranked]
        earlier = earlier[: earlier.index(place)] if place in earlier else earlier
        return np.asarray(self.cases.shown[:, place] & ~self.cases.shown[:, earlier].any(axis=1))

    def effect(self, place: int, rows: Flags, pointer: Floats, said: Flags) -> tuple[float, float]:
        """How far `said` goes with `pointer`, in standard deviations, and the standard error.

        Someone who weighs is judged with the other attributes allowed for. Rows near the boundary
        offset one cue with another, so that each by itself can seem to point the wrong way.
        """
        pointer, answers = pointer[rows].astype(float), said[rows].astype(float)
        if len(answers) < _FEWEST_FREE or not np.ptp(pointer) or not np.ptp(answers):
            return 0, np.inf
        features, owners = self._encoded
        others = features[rows][:, (owners != place) & self.weighs]
        design = np.column_stack([pointer / pointer.std(), others])
        design, answers = design - design.mean(axis=0), (answers - answers.mean()) / answers.std()
        inverse = np.linalg.inv(design.T @ design + _RIDGE * np.eye(design.shape[1]))
        weights = inverse @ (design.T @ answers)
        noise = answers @ (answers - design @ weights) / (len(answers) - 2)
        return float(weights[0]), float(np.sqrt(noise * inverse[0, 0]))

    @cached_property
    def _encoded(self) -> tuple[Floats, Codes]:
        encoder = Encoder.fit(self.columns)
        owners = encoder.owners
        return encoder.encode(self.columns).astype(float) * self.cases.shown[:, owners], owners


def stated_rule(cue: StatedCue, column: Column) -> str:
    return f"“{cue.label}” when {cue.attribute} {in_words(cue.direction, column)}"


def with_statement(
    finding: Finding, statement: Statement, table: Sequence[Column], conduct: Conduct | None
) -> Finding:
    """`conduct` is None while the verdict is unclear, and then nothing is held against anyone."""
    columns = {column.name: column for column in table}
    stated = tuple(_claim(cue, columns[cue.attribute], finding, conduct) for cue in statement)
    named = {cue.attribute for cue in statement}
    unnamed = tuple(
        cue.attribute
        for cue, ranked in zip(finding.cues, conduct.ranked if conduct else (), strict=False)
        if conduct and named.isdisjoint([cue.attribute, *cue.look_alikes])
        if _is_beyond_luck(ranked, conduct)
    )
    finding = replace(finding, stated=stated, unnamed=unnamed)
    return replace(finding, says_and_does=_says_and_does(finding))


def _claim(cue: StatedCue, column: Column, finding: Finding, conduct: Conduct | None) -> Claim:
    standing = _standing(cue, column, finding, conduct) if conduct else "unsettled"
    rule = stated_rule(cue, column)
    return Claim(cue.attribute, str(cue.label), rule, standing, _REMARKS[standing])


def _standing(cue: StatedCue, column: Column, finding: Finding, conduct: Conduct) -> Standing:
    names = [one.name for one in conduct.columns]
    place = names.index(cue.attribute)
    relied = [one.attribute for one in finding.cues]
    twins = [one.attribute for one in finding.cues if cue.attribute in one.look_alikes]
    # It may be the one that really decides where its look-alike seems to.
    stand_in = twins[0] if twins and cue.attribute not in relied else cue.attribute
    rows = conduct.rows_free(names.index(stand_in)) & conduct.cases.shown[:, place]
    if np.count_nonzero(rows) < _FEWEST_FREE:
        return "unsettled" if stand_in in relied else "untested"
    pointer = _pointer(cue.direction, conduct.columns[place], median_of(column.numbers))
    said = np.array(conduct.classes)[conduct.labels] == str(cue.label)
    effect, error = conduct.effect(place, rows & ~np.isnan(pointer), pointer, said)
    if effect > _SURE_OF_A_MATCH * error:
        return "followed"
    if cue.attribute in relied and effect < -_SURE_OF_A_MISMATCH * error:
        return "reversed"
    is_slight = abs(effect) + _SURE_OF_A_MATCH * error < _SLIGHT
    return "unused" if is_slight and stand_in not in relied else "unsettled"


def _pointer(direction: Direction, column: Column, middle: float) -> Floats:
    """Higher for the values that the direction means. NaN is a gap on a scale."""
    if isinstance(direction, str) and direction != "missing":
        values = np.append(column.numbers, middle)
        ranks = pl.Series(values, nan_to_null=True).rank().to_numpy()
        heights = ranks[:-1] - ranks[-1]
        return np.asarray({"high": heights, "low": -heights, "extreme": abs(heights)}[direction])
    return rows_meant(direction, column).astype(float)


def _is_beyond_luck(ranked: Ranked, conduct: Conduct) -> bool:
    """The cue of a one-cue verdict is. Any other was the best of many, so it must stand out."""
    if ranked.role == "first" and not conduct.weighs:
        return True
    votes = votes_of(ranked.cue, conduct.cases)
    effects = (
        conduct.effect(ranked.cue.column, ranked.rows, (votes == one) * 1.0, conduct.labels == one)
        for one in set(ranked.cue.answers)
    )
    return any(effect > _SURE_OF_A_MISMATCH * error for effect, error in effects)


def _says_and_does(finding: Finding) -> str:
    named = list(dict.fromkeys(claim.attribute for claim in finding.stated))
    sentences = [f"Names {listed(named, 'and')}; {_does(finding, named)}."]
    against = {claim.attribute for claim in finding.stated if claim.standing == "reversed"}
    if turned := [name for name in named if name in against]:
        sentences.append(f"The answers go against the stated direction of {listed(turned, 'and')}.")
    possible = {claim.attribute for claim in finding.stated if claim.standing != "unused"}
    if unused := [name for name in named if name not in possible]:
        sentences.append(f"The answers do not follow what is said of {listed(unused, 'or')}.")
    return " ".join(sentences)


def _does(finding: Finding, named: Sequence[str]) -> str:
    if not finding.answers:
        return "has not answered yet"
    if finding.verdict == "unclear":
        return "the answers do not show yet what decides"
    used = []
    for cue in finding.cues:
        if cue.attribute in (*named, *finding.unnamed):
            used.append(cue.attribute)
        elif twins := [name for name in cue.look_alikes if name in named]:
            used.append(f"{cue.attribute} (or {listed(twins, 'or')}, which goes with it)")
    if finding.verdict == "several-cues":
        return "weighs several attributes" + (f", above all {listed(used, 'and')}" if used else "")
    fallbacks = f". When that is hidden, they go by {', then '.join(used[1:])}" if used[1:] else ""
    return f"decides by {used[0]}{fallbacks}"
