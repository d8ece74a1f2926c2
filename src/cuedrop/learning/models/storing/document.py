"""A model as plain JSON data, which needs no pickle. See docs/internals/model-file.md."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, Literal, Self

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
    ValidationError,
    model_validator,
)

from cuedrop.errors import CuedropError
from cuedrop.learning.arrays import Floats
from cuedrop.learning.classes import Classes
from cuedrop.learning.encoding import Encoder
from cuedrop.learning.models.basis import Basis
from cuedrop.learning.models.predictors import Binary, FittedEstimator, Multinomial, Predictor
from cuedrop.learning.models.scorer import Reader, Scorer
from cuedrop.learning.models.storing.attributes import (
    Attribute,
    Points,
    Position,
    Positive,
    require,
)
from cuedrop.learning.models.storing.trees import BoostedTrees, Tree, as_trees
from cuedrop.tables import ColumnSpec

_FORMAT = "cuedrop-model"
_VERSION = 3
CALIBRATION = {True: "calibrated", False: "uncalibrated", None: None}

_Class = StrictStr | StrictBool | StrictInt | StrictFloat


class _Document(BaseModel):
    """Other keys, such as a user's comment, are passed over."""

    model_config = ConfigDict(allow_inf_nan=False)

    format: str
    version: Literal[1, 2, 3]
    classes: list[_Class]
    order: list[_Class] | None = None
    ordered: StrictBool = False
    costs: dict[str, Positive]
    calibration: Literal["calibrated", "uncalibrated"] | None
    attributes: Sequence[Any]

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [attribute.spec.name for attribute in self.attributes]
        for spec in (attribute.spec for attribute in self.attributes):
            for what, own in {"level": spec.levels, "word": spec.words}.items():
                require(len(set(own)) == len(own), f"a {what} of {spec.name!r} is named twice")
        if self.order is not None:
            require(Counter(self.order) == Counter(self.classes), "the order must list the classes")
        require(len(set(names)) == len(names), "an attribute is named twice")
        for name in self.costs:
            require(name in map(str, self.classes), f"the costs name {name!r}, which is no class")
        Classes(self.classes)
        return self

    @property
    def score_count(self) -> int:
        return 1 if len(self.classes) == 2 else len(self.classes)

    def encoder(self) -> Reader:
        return Encoder([attribute.build() for attribute in self.attributes])

    def pipeline(self, predictor: Predictor) -> Any:
        from cuedrop.learning.models.storing.pipeline import as_pipeline

        costs = np.array([self.costs.get(str(label), 1.0) for label in self.classes])
        calibrated = None if self.calibration is None else self.calibration == CALIBRATION[True]
        scorer, classes = Scorer(self.encoder(), predictor), Classes(self.classes).as_array()
        order = self.order or self.classes
        model = as_pipeline(scorer, classes, costs, calibrated, order if self.ordered else None)
        model["classify"].order_ = order
        return model


class _AdditiveDocument(_Document):
    attributes: list[Points] = Field(min_length=1)
    intercepts: list[StrictFloat]

    @model_validator(mode="after")
    def _check_scores(self) -> Self:
        counts = {len(self.intercepts), *(len(one.points) for one in self.attributes)}
        rows = self.score_count
        require(
            counts == {rows}, f"the number of intercepts, and of rows of points, must be {rows}"
        )
        return self

    def encoder(self) -> Reader:
        return Basis([attribute.build() for attribute in self.attributes])

    @property
    def coefficients(self) -> Floats:
        return np.hstack([np.column_stack([one.points, one.gap]) for one in self.attributes])


class _LinearDocument(_Document):
    attributes: list[Attribute] = Field(min_length=1)
    coefficients: list[list[StrictFloat]]
    intercepts: list[StrictFloat]

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        rows, width = self.score_count, len(self.encoder().feature_names)
        require(len(self.intercepts) == rows, f"the number of intercepts must be {rows}")
        require(
            [len(row) for row in self.coefficients] == [width] * rows,
            f"the coefficients must be {rows} by {width}, to fit the classes and attributes",
        )
        return self


class _EstimatorDocument(_Document):
    """What surrounds a scikit-learn classifier, which is stored beside it."""

    attributes: list[Attribute] = Field(min_length=1)
    seen: list[Position]
    offsets: list[StrictFloat]

    @model_validator(mode="after")
    def _check_classes(self) -> Self:
        require(len(self.offsets) == len(self.classes), "it needs an offset for each class")
        require(max(self.seen) < len(self.classes), "its classifier has a class too many")
        return self

    def around(self, estimator: Any) -> Any:
        seen, offsets = np.array(self.seen), np.array(self.offsets)
        return self.pipeline(FittedEstimator(estimator, seen, offsets))


class _TreesDocument(_EstimatorDocument):
    intercepts: list[StrictFloat]
    trees: list[list[Tree]]

    @model_validator(mode="after")
    def _check_trees(self) -> Self:
        require(len(set(self.seen)) == len(self.seen) > 1, "it must have seen two classes or more")
        rows = 1 if len(self.seen) == 2 else len(self.seen)
        require(
            len(self.intercepts) == len(self.trees) == rows,
            f"the number of intercepts, and of rows of trees, must be {rows}",
        )
        last = max((max(tree.feature) for row in self.trees for tree in row), default=0)
        require(last < len(self.encoder().feature_names), "a tree reads a feature past the last")
        return self


def model_specs(model: Any) -> tuple[ColumnSpec, ...]:
    """The columns that a learner's model reads."""
    encoder: Reader = model["encode"].encoder
    return encoder.specs


def model_to_dict(model: Any) -> dict[str, Any]:
    document, estimator = split_model(model)
    if estimator is not None:
        raise CuedropError(
            "Only the built-in models can be stored as JSON, and this is a "
            f"{type(estimator).__name__}. Export it to a file whose name ends in .skops."
        )
    return document


def model_from_dict(document: Mapping[str, Any]) -> Any:
    return join_model(document, None)


def split_model(model: Any) -> tuple[dict[str, Any], Any]:
    """All of a model that is plain data, and its scikit-learn classifier if that is not."""
    reader, classifier = model["encode"].encoder, model["classify"]
    costs = np.broadcast_to(classifier.costs_, len(classifier.classes_)).tolist()
    document = {
        "format": _FORMAT,
        "version": _VERSION,
        "classes": classifier.classes_.tolist(),
        "order": list(classifier.order_),
        "ordered": classifier.ordered_,
        "costs": dict(zip(map(str, classifier.classes_.tolist()), costs, strict=True)),
        "calibration": CALIBRATION[classifier.calibrated_],
        "attributes": [
            {field.name: getattr(part, field.name) for field in fields(part)}
            | {"spec": part.spec.to_dict()}
            for part in reader.parts
        ],
    }
    if isinstance(reader, Basis):
        for attribute, span in zip(document["attributes"], reader.spans.values(), strict=True):
            own = classifier.coef_[:, span]
            if not attribute["knots"]:
                del attribute["knots"], attribute["mean"], attribute["scale"]
            attribute |= {"points": own[:, :-1].tolist(), "gap": own[:, -1].tolist()}
    elif hasattr(classifier, "coef_"):
        document["coefficients"] = classifier.coef_.tolist()
    if hasattr(classifier, "coef_"):
        document["intercepts"] = classifier.intercept_.tolist()
        return document, None
    document["classes"] = classifier.classes.tolist()  # in the order of the predictor's codes
    document["seen"] = classifier.predictor.seen.tolist()
    document["offsets"] = classifier.predictor.offsets.tolist()
    if (boosted := as_trees(classifier.estimator_)) is None:
        return document, classifier.estimator_
    return document | trees_to_dict(boosted), None


def trees_to_dict(boosted: BoostedTrees) -> dict[str, Any]:
    trees = [[tree.model_dump() for tree in row] for row in boosted.trees]
    return {"intercepts": list(boosted.intercepts), "trees": trees}


def join_model(document: object, estimator: Any) -> Any:
    """The pipeline that `split_model` took apart."""
    current = _upgraded(document)
    try:
        if estimator is not None:
            return _EstimatorDocument.model_validate(current).around(estimator)
        if "trees" in current:
            boosted = _TreesDocument.model_validate(current)
            return boosted.around(BoostedTrees(boosted.intercepts, boosted.trees))
        linear: _LinearDocument | _AdditiveDocument
        is_additive = current.get("version") == _VERSION and "coefficients" not in current
        linear = (_AdditiveDocument if is_additive else _LinearDocument).model_validate(current)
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
            f"This model has format version {version!r}, and this cuedrop reads versions 1 to "
            f"{_VERSION}. Upgrade cuedrop."
        )
    return {"costs": {}, "calibration": None, **document} if version == 1 else dict(document)


def _first_fault(error: ValidationError, document: Mapping[str, Any]) -> str:
    """Such as "attributes.2.scale (of 'age') is 0: input should be greater than 0"."""
    fault = error.errors()[0]
    path, column = list(fault["loc"]), ""
    if path[:1] == ["attributes"] and len(path) > 1:
        if path[2:3] in (["scaled"], ["category"], ["words"]):
            del path[2]  # the tag of its encoding
        match document["attributes"][path[1]]:
            case {"spec": {"name": str(name)}}:
                column = f" (of {name!r})"
    elif path[:1] in (["classes"], ["order"]):
        del path[2:]  # the first type that was tried
    place = ".".join(map(str, path)) + column
    if not isinstance(fault["input"], dict | list):
        place += f" is {fault['input']!r:.40}"
    message = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return ": ".join(filter(None, [place, message[0].lower() + message[1:]]))
