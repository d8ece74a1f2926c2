"""The default model as plain JSON data, so that it can be stored without pickle."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError
from cuedrop.learning.classes import Classes
from cuedrop.learning.encoding import Encoder, OneHot, Scaled
from cuedrop.learning.models.predictors import Binary, Multinomial
from cuedrop.tables import ColumnSpec

_FORMAT = "cuedrop-model"
_VERSION = 1


def model_specs(model: Any) -> tuple[ColumnSpec, ...]:
    """The columns that a learner's model reads."""
    encoder: Encoder = model["encode"].encoder
    return encoder.specs


def model_to_dict(model: Any) -> dict[str, Any]:
    from sklearn.linear_model import LogisticRegression

    classifier = model["classify"]
    if not isinstance(classifier, LogisticRegression):
        raise CuedropError("Only the default model can be stored as JSON. Use skops for others.")
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "classes": classifier.classes_.tolist(),
        "attributes": [
            {field.name: getattr(part, field.name) for field in fields(part)}
            | {"spec": part.spec.to_dict()}
            for part in model["encode"].encoder.parts
        ],
        "coefficients": classifier.coef_.tolist(),
        "intercepts": classifier.intercept_.tolist(),
    }


def model_from_dict(document: Mapping[str, Any]) -> Any:
    from cuedrop.learning.models.pipeline import as_pipeline

    if not isinstance(document, Mapping) or document.get("format") != _FORMAT:
        raise CuedropError("This is not a cuedrop model. Make one with `cuedrop export --model`.")
    if document.get("version") != _VERSION:
        raise CuedropError(
            f"This model has format version {document.get('version')}, and this cuedrop reads "
            f"version {_VERSION}. Upgrade cuedrop."
        )
    try:
        encoder = Encoder([_part(attribute) for attribute in document["attributes"]])
        classes = Classes(document["classes"])
        theta = np.column_stack([document["coefficients"], document["intercepts"]]).astype(float)
        expected = (1 if len(classes) == 2 else len(classes), len(encoder.feature_names) + 1)
        if theta.shape != expected or not np.isfinite(theta).all():
            raise ValueError("the weights do not fit the attributes")
    except (KeyError, TypeError, ValueError) as error:
        raise CuedropError(f"This model is damaged ({error!r}). Export it again.") from error
    predictor = Binary(theta[0]) if len(classes) == 2 else Multinomial(theta)
    return as_pipeline(encoder, predictor, classes.as_array())


def _part(attribute: Mapping[str, Any]) -> Scaled | OneHot:
    spec = ColumnSpec.from_dict(attribute["spec"])
    return (OneHot if spec.kind == "category" else Scaled)(**{**attribute, "spec": spec})
