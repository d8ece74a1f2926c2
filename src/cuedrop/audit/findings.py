"""What an audit returns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, get_args, overload

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.evaluation import estimate_share
from cuedrop.evaluation.impact import Impact
from cuedrop.reports import render, write_file
from cuedrop.reports.figures import class_colour

if TYPE_CHECKING:
    import pandas as pd

Verdict = Literal["one-cue", "several-cues", "unclear"]
Model = Literal["guess", "one-cue", "tree", "tally", "weighted-sum"]
Role = Literal["first", "fallback", "further"]
Standing = Literal["followed", "reversed", "unused", "untested", "unsettled"]
Difference = Literal["directions", "limits", "naming"]

MODEL_NAMES: dict[Model, str] = {
    "guess": "the commonest answer",
    "one-cue": "one cue",
    "tree": "a short tree",
    "tally": "a tally",
    "weighted-sum": "a weighted sum",
}
OF_SEVERAL_CUES: tuple[Model, ...] = ("weighted-sum", "tree", "tally")


@dataclass(frozen=True)
class Share:
    """A share of `count` answers, with its 95% interval."""

    value: float
    low: float
    high: float
    count: int

    @classmethod
    def of(cls, hits: NDArray[np.bool_]) -> Self:
        return cls(**asdict(estimate_share(int(hits.sum()), len(hits))), count=len(hits))


@dataclass(frozen=True)
class Fit(Share):
    """The share of the answers that one way of deciding predicts."""

    name: str
    """That way of deciding, in words."""


@dataclass(frozen=True)
class Band:
    """A stretch of an attribute's values, or one level: a bar of the picture."""

    values: str
    answer: str
    """What the cue says here."""
    counts: dict[str, int]
    """What the annotator said here."""


@dataclass(frozen=True)
class Reliance:
    """An attribute that the answers follow."""

    attribute: str
    role: Role
    """The best single cue, one used when those before it are hidden, or one that adds to them."""
    rule: str
    """In the table's own units and words: “yes” when age is above 40, otherwise “no”."""
    cuts: tuple[float | str, ...]
    """The top of each range but the last: a number, an ISO date or an ordered level."""
    answers: tuple[str, ...]
    """The direction: the answer in each range, from low to high. A category has `levels`."""
    levels: dict[str, str]
    """A category's answer for each level that was shown."""
    match: Share
    """How often this rule alone gives the annotator's answer, on the rows it was fitted to."""
    look_alikes: tuple[str, ...]
    """Attributes so correlated with this one that these answers cannot tell them apart."""
    bands: tuple[Band, ...]


@dataclass(frozen=True)
class Claim:
    """A cue that a person has stated, and what their answers make of it."""

    attribute: str
    label: str
    rule: str
    """In words: “no” when debt is above 30."""
    standing: Standing
    remark: str
    """The standing, in words."""


@dataclass(frozen=True)
class Disagreement:
    """Opposite directions for an attribute, clearly different limits, or that only some name it."""

    attribute: str
    kind: Difference
    summary: str


@dataclass(frozen=True)
class Finding:
    """How one annotator decides."""

    annotator: str | None
    """None where the table names nobody."""
    top_cue: str | None
    """The attribute that best predicts the answers; None if none does."""
    verdict: Verdict
    confidence: float | None
    """The probability of the verdict, at most 0.99; None when it is `unclear`."""
    summary: str
    answers: int
    class_counts: dict[str, int]
    hidden_share: float
    cues: tuple[Reliance, ...]
    fits: dict[Model, Fit]
    """The answers that each model predicts, cross-validated. `guess` is the commonest answer."""
    accuracy: Share | None
    """Against the true outcomes, where any are known."""
    says_and_does: str | None = None
    """Their statement beside their answers, in words; None if they have named no cue."""
    stated: tuple[Claim, ...] = ()
    unnamed: tuple[str, ...] = ()
    """The attributes that the answers clearly follow, and that their statement leaves out."""
    disagreements: tuple[Disagreement, ...] = ()
    """Those in the team that their statement has a part in."""

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for `json.dumps`."""
        return asdict(self)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.says_and_does, self.summary]))

    def _repr_html_(self) -> str:
        return Audit((self,))._repr_html_()


@dataclass(frozen=True, repr=False)
class Audit(Sequence[Finding]):
    """One finding an annotator, by position or by name: `audit[0]`, `audit["Kim"]`."""

    findings: tuple[Finding, ...]
    impact: Impact | None = None
    """The selection rates, if protected columns were named."""

    def __len__(self) -> int:
        return len(self.findings)

    @overload
    def __getitem__(self, key: int | str) -> Finding: ...
    @overload
    def __getitem__(self, key: slice) -> "Audit": ...
    def __getitem__(self, key: int | str | slice) -> "Finding | Audit":
        if isinstance(key, slice):
            return Audit(self.findings[key])
        if not isinstance(key, str):
            return self.findings[key]
        named = {one.annotator: one for one in self.findings if one.annotator is not None}
        if key not in named:
            raise unknown_name("annotator", key, named)
        return named[key]

    @property
    def disagreements(self) -> tuple[Disagreement, ...]:
        """Where these people's statements differ, the gravest kind first."""
        found = dict.fromkeys(one for finding in self for one in finding.disagreements)
        return tuple(sorted(found, key=lambda one: get_args(Difference).index(one.kind)))

    def to_dicts(self) -> list[dict[str, Any]]:
        """What `cuedrop audit --json` prints."""
        dicts = [finding.to_dict() for finding in self]
        for one in dicts if self.impact else ():
            one["selection_rates"] = self.selection_rates(one["annotator"]).to_dicts()
        return dicts

    def selection_rates(self, annotator: str | None = None) -> pl.DataFrame:
        """A line for each protected group: how often everyone, or one person, selected it."""
        if self.impact is None:
            raise CuedropError("Name the columns to compare by, with protected=.")
        return self.impact.to_polars(annotator and self[annotator].annotator)

    def to_polars(self) -> pl.DataFrame:
        """One row an annotator."""
        return pl.DataFrame([_flat(finding) for finding in self], _SCHEMA, orient="row")

    def to_pandas(self) -> "pd.DataFrame":
        """One row an annotator."""
        import pandas as pd

        return pd.DataFrame(self.to_polars().to_dict(as_series=False))

    def save(self, path: str | Path) -> None:
        """Write the report as one self-contained HTML file."""
        write_file(Path(path), self._render("audit.html"))

    def __repr__(self) -> str:
        findings = (
            str(finding) if finding.annotator is None else f"{finding.annotator}: {finding}"
            for finding in self
        )
        warnings = [self.impact.warning] if self.impact and self.impact.warning else []
        return "\n\n".join([*warnings, *findings, *(one.summary for one in self.disagreements)])

    def _repr_html_(self) -> str:
        return self._render("audit_notebook.html")

    def _render(self, template: str) -> str:
        return render("cuedrop.audit", template, audit=self, colour=class_colour)


_SCHEMA = {
    "annotator": str,
    "answers": int,
    "verdict": str,
    "confidence": float,
    "top_cue": str,
    "rule": str,
    **{f"fit_{model.replace('-', '_')}": float for model in MODEL_NAMES},
    "accuracy": float,
    "summary": str,
    "says_and_does": str,
    "stated": str,
    "disagreements": str,
}


def _flat(finding: Finding) -> tuple[object, ...]:
    shares = [*(finding.fits.get(model) for model in MODEL_NAMES), finding.accuracy]
    return (
        finding.annotator,
        finding.answers,
        finding.verdict,
        finding.confidence,
        finding.top_cue,
        finding.cues[0].rule if finding.cues else None,
        *(share.value if share else None for share in shares),
        finding.summary,
        finding.says_and_does,
        "; ".join(f"{claim.rule} ({claim.remark})" for claim in finding.stated) or None,
        " ".join(one.summary for one in finding.disagreements) or None,
    )
