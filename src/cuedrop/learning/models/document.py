"""A model as plain JSON data, so that it can be stored without pickle. See docs/scoring.md."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
    Tag,
    ValidationError,
    model_validator,
)

from cuedrop.errors import CuedropError
from cuedrop.learning.classes import Classes
from cuedrop.learning.encoding import Encoder, OneHot, Scaled
from cuedrop.learning.models.predictors import Binary, FittedEstimator, Multinomial, Predictor
from cuedrop.tables import ColumnSpec

_FORMAT = "cuedrop-model"
_VERSION = 2
CALIBRATION = {True: "calibrated", False: "uncalibrated", None: None}

_Share = Annotated[StrictFloat, Field(ge=0, le=1)]
_Positive = Annotated[StrictFloat, Field(gt=0)]
_Position = Annotated[int, Field(ge=0)]


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Scaled(_Part):
    spec: ColumnSpec
    mean: StrictFloat
    scale: _Positive
    gap_share: _Share

    @model_validator(mode="after")
    def _check(self) -> Self:
        kind = self.spec.kind
        _require(kind in ("number", "date", "ordered"), f"a model cannot use the kind {kind!r}")
        _require(
            bool(self.spec.levels) == (kind == "ordered"), "an ordered column alone has levels"
        )
        return self

    def build(self) -> Scaled:
        return Scaled(**dict(self))


class _OneHot(_Part):
    spec: ColumnSpec
    slots: list[_Position]
    labels: list[StrictStr]
    shares: list[_Share]

    @model_validator(mode="after")
    def _check(self) -> Self:
        levels = self.spec.levels
        _require(len(set(levels)) == len(levels), "a level is named twice")
        _require(len(self.slots) == len(levels) + 1, "it needs a slot a level, and one for gaps")
        _require(len(self.shares) == len(self.labels), "it needs a share for each label")
        _require(max(self.slots) <= len(self.labels), "a slot lies past the labels")
        return self

    def build(self) -> OneHot:
        return OneHot(**dict(self))


def _encoding_of(attribute: Any) -> str:
    match attribute:
        case {"spec": {"kind": "category"}}:
            return "category"
    return "scaled"


_Attribute = Annotated[
    Annotated[_Scaled, Tag("scaled")] | Annotated[_OneHot, Tag("category")],
    Discriminator(_encoding_of),
]


class _Document(BaseModel):
    """Other keys, such as a user's comment, are passed over."""

    model_config = ConfigDict(allow_inf_nan=False)

    format: str
    version: Literal[1, 2]
    classes: list[StrictStr | StrictBool | StrictInt | StrictFloat]
    costs: dict[str, _Positive]
    calibration: Literal["calibrated", "uncalibrated"] | None
    attributes: list[_Attribute] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [attribute.spec.name for attribute in self.attributes]
        _require(len(set(names)) == len(names), "an attribute is named twice")
        for name in self.costs:
            _require(name in map(str, self.classes), f"the costs name {name!r}, which is no class")
        Classes(self.classes)
        return self

    def encoder(self) -> Encoder:
        return Encoder([attribute.build() for attribute in self.attributes])

    def pipeline(self, predictor: Predictor) -> Any:
        from cuedrop.learning.models.pipeline import as_pipeline

        costs = np.array([self.costs.get(str(label), 1.0) for label in self.classes])
        calibrated = None if self.calibration is None else self.calibration == CALIBRATION[True]
        classes = Classes(self.classes).as_array()
        return as_pipeline(self.encoder(), predictor, classes, costs, calibrated)


class _LinearDocument(_Document):
    coefficients: list[list[StrictFloat]]
    intercepts: list[StrictFloat]

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        rows = 1 if len(self.classes) == 2 else len(self.classes)
        width = len(self.encoder().feature_names)
        _require(len(self.intercepts) == rows, f"the number of intercepts must be {rows}")
        _require(
            [len(row) for row in self.coefficients] == [width] * rows,
            f"the coefficients must be {rows} by {width}, to fit the classes and attributes",
        )
        return self


class _EstimatorDocument(_Document):
    """What surrounds a scikit-learn classifier, which is stored beside it."""

    seen: list[_Position]
    offsets: list[StrictFloat]

    @model_validator(mode="after")
    def _check_classes(self) -> Self:
        _require(len(self.offsets) == len(self.classes), "it needs an offset for each class")
        _require(max(self.seen) < len(self.classes), "its classifier has a class too many")
        return self


def model_specs(model: Any) -> tuple[ColumnSpec, ...]:
    """The columns that a learner's model reads."""
    encoder: Encoder = model["encode"].encoder
    return encoder.specs


def model_to_dict(model: Any) -> dict[str, Any]:
    document, estimator = split_model(model)
    if estimator is not None:
        raise CuedropError(
            f"Only a linear model can be stored as JSON, and this is a {type(estimator).__name__}. "
            "Export it to a file whose name ends in .skops."
        )
    return document


def model_from_dict(document: Mapping[str, Any]) -> Any:
    return join_model(document, None)


def split_model(model: Any) -> tuple[dict[str, Any], Any]:
    """All of a model that is plain data, and its scikit-learn classifier unless it is linear."""
    classifier = model["classify"]
    costs = np.broadcast_to(classifier.costs_, len(classifier.classes_)).tolist()
    document = {
        "format": _FORMAT,
        "version": _VERSION,
        "classes": classifier.classes_.tolist(),
        "costs": dict(zip(map(str, classifier.classes_.tolist()), costs, strict=True)),
        "calibration": CALIBRATION[classifier.calibrated_],
        "attributes": [
            {field.name: getattr(part, field.name) for field in fields(part)}
            | {"spec": part.spec.to_dict()}
            for part in model["encode"].encoder.parts
        ],
    }
    if hasattr(classifier, "coef_"):
        document["coefficients"] = classifier.coef_.tolist()
        document["intercepts"] = classifier.intercept_.tolist()
        return document, None
    document["classes"] = classifier.classes.tolist()  # in the order of the predictor's codes
    document["seen"] = classifier.predictor.seen.tolist()
    document["offsets"] = classifier.predictor.offsets.tolist()
    return document, classifier.estimator_


def join_model(document: object, estimator: Any) -> Any:
    """The pipeline that `split_model` took apart."""
    current = _upgraded(document)
    try:
        if estimator is not None:
            around = _EstimatorDocument.model_validate(current)
            seen, offsets = np.array(around.seen), np.array(around.offsets)
            return around.pipeline(FittedEstimator(estimator, seen, offsets))
        linear = _LinearDocument.model_validate(current)
    except ValidationError as error:
        raise CuedropError(
            f"This model is damaged: {_first_fault(error, current)}. Mend it, or export it again."
        ) from None
    theta = np.column_stack([linear.coefficients, linear.intercepts])
    return linear.pipeline(Binary(theta[0]) if len(theta) == 1 else Multinomial(theta))


def _upgraded(document: object) -> dict[str, Any]:
    if not isinstance(document, Mapping) or document.get("format") != _FORMAT:
        raise CuedropError("This is not a cuedrop model. Make one with `cuedrop export --model`.")
    version = document.get("version")
    if isinstance(version, int | float) and version > _VERSION:
        raise CuedropError(
            f"This model has format version {version!r}, and this cuedrop reads versions 1 and "
            f"{_VERSION}. Upgrade cuedrop."
        )
    return {"costs": {}, "calibration": None, **document} if version == 1 else dict(document)


def _first_fault(error: ValidationError, document: Mapping[str, Any]) -> str:
    """Such as "attributes.2.scale (of 'age') is 0: input should be greater than 0"."""
    fault = error.errors()[0]
    path, column = list(fault["loc"]), ""
    if path[:1] == ["attributes"] and len(path) > 2:
        del path[2]  # the tag of its encoding
        match document["attributes"][path[1]]:
            case {"spec": {"name": str(name)}}:
                column = f" (of {name!r})"
    elif path[:1] == ["classes"]:
        del path[2:]  # the first type that was tried
    place = ".".join(map(str, path)) + column
    if not isinstance(fault["input"], dict | list):
        place += f" is {fault['input']!r:.40}"
    message = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return ": ".join(filter(None, [place, message[0].lower() + message[1:]]))
