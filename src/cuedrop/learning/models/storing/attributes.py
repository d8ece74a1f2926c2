"""The attributes of a stored model, each checked as it is read."""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    StrictFloat,
    StrictStr,
    Tag,
    model_validator,
)

from cuedrop.learning.encoding import Mentions, OneHot, Scaled
from cuedrop.learning.models.basis import Term
from cuedrop.tables import ColumnSpec

_Share = Annotated[StrictFloat, Field(ge=0, le=1)]
Positive = Annotated[StrictFloat, Field(gt=0)]
Position = Annotated[int, Field(ge=0)]


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Scaled(_Part):
    spec: ColumnSpec
    mean: StrictFloat
    scale: Positive
    gap_share: _Share

    @model_validator(mode="after")
    def _check(self) -> Self:
        kind = self.spec.kind
        require(kind in ("number", "date", "ordered"), f"a model cannot use the kind {kind!r}")
        require(bool(self.spec.levels) == (kind == "ordered"), "an ordered column alone has levels")
        return self

    def build(self) -> Scaled:
        return Scaled(**dict(self))


class _OneHot(_Part):
    spec: ColumnSpec
    slots: list[Position]
    labels: list[StrictStr]
    shares: list[_Share]

    @model_validator(mode="after")
    def _check(self) -> Self:
        levels = self.spec.levels
        require(len(self.slots) == len(levels) + 1, "it needs a slot a level, and one for gaps")
        require(len(self.shares) == len(self.labels), "it needs a share for each label")
        require(max(self.slots) <= len(self.labels), "a slot lies past the labels")
        return self

    def build(self) -> OneHot:
        return OneHot(**dict(self))


class _Mentions(_Part):
    spec: ColumnSpec
    shares: list[_Share]

    @model_validator(mode="after")
    def _check(self) -> Self:
        require(0 < len(self.shares) <= len(self.spec.words), "it needs a word for each share")
        return self

    def build(self) -> Mentions:
        return Mentions(**dict(self))


class Points(_Part):
    """One attribute of an additive model. `points` and `gap` have an entry for each score."""

    spec: ColumnSpec
    knots: list[StrictFloat] = []
    mean: StrictFloat = 0.0
    scale: Positive = 1.0
    shares: list[Annotated[StrictFloat, Field(ge=0)]]
    points: list[list[StrictFloat]]
    gap: list[StrictFloat]

    @model_validator(mode="after")
    def _check(self) -> Self:
        spec, size = self.spec, self.build().size - 1
        is_curve = spec.kind in ("number", "date", "ordered")
        needs = {"category": spec.levels, "list": spec.words, "text": spec.words}
        require(bool(needs.get(spec.kind, is_curve)), f"a model cannot use this {spec.kind!r}")
        require(bool(self.knots) == is_curve, "a curve, and nothing else, has knots")
        require(all(a < b for a, b in pairwise(self.knots)), "its knots must rise")
        require(len(self.gap) == len(self.points), "it needs a gap for each row of points")
        require(all(len(row) == size for row in self.points), f"it needs {size} points a row")
        require(len(self.shares) == size + 1, "it needs a share for each point, and for the gap")
        return self

    def build(self) -> Term:
        return Term(self.spec, self.knots, self.mean, self.scale, self.shares)


def _encoding_of(attribute: Any) -> str:
    match attribute:
        case {"spec": {"words": _}}:
            return "words"
        case {"spec": {"kind": "category"}}:
            return "category"
    return "scaled"


Attribute = Annotated[
    Annotated[_Scaled, Tag("scaled")]
    | Annotated[_OneHot, Tag("category")]
    | Annotated[_Mentions, Tag("words")],
    Discriminator(_encoding_of),
]
