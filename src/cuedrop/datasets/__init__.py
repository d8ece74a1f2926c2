"""Four small bundled tables, read as `sample:NAME`. `scripts/make_samples.py` writes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

__all__ = ["SAMPLES", "Sample"]

_FOLDER = Path(__file__).parent
_UCI = "UCI Machine Learning Repository"


@dataclass(frozen=True)
class Sample:
    """A bundled table, whose target is its last column."""

    path: Path
    target: str
    positive: tuple[str, ...]
    """The target's values that count as "yes" where two classes are needed."""
    credit: str
    kinds: Mapping[str, list[str]] = field(default_factory=dict)
    """The ordered categories, each with its levels from first to last."""


SAMPLES: dict[str, Sample] = {
    "wdbc": Sample(
        path=_FOLDER / "wdbc.csv",
        target="diagnosis",
        positive=("malignant",),
        credit="Breast Cancer Wisconsin (Diagnostic): W. H. Wolberg, W. N. Street and "
        f"O. L. Mangasarian (1995), {_UCI}; the copy in scikit-learn.",
    ),
    "german-credit": Sample(
        path=_FOLDER / "german-credit.csv",
        target="risk",
        positive=("bad",),
        credit=f"Statlog (German Credit Data): H. Hofmann (1994), {_UCI}; "
        "codes replaced by the words of its documentation.",
    ),
    "mammographic-mass": Sample(
        path=_FOLDER / "mammographic-mass.csv",
        target="severity",
        positive=("malignant",),
        credit=f"Mammographic Mass: M. Elter and R. Schulz-Wendtland (2007), {_UCI}; "
        "its 830 complete rows, without the radiologist's BI-RADS assessment.",
        kinds={
            "shape": ["round", "oval", "lobular", "irregular"],
            "margin": ["circumscribed", "microlobulated", "obscured", "ill-defined", "spiculated"],
            "density": ["high", "iso", "low", "fat-containing"],
        },
    ),
    "car-evaluation": Sample(
        path=_FOLDER / "car-evaluation.csv",
        target="rating",
        positive=("acceptable", "good", "very good"),
        credit=f"Car Evaluation: M. Bohanec (1988), {_UCI}; made by a decision model, "
        "not observed.",
        kinds={
            "price": ["low", "medium", "high", "very high"],
            "upkeep": ["low", "medium", "high", "very high"],
            "doors": ["two", "three", "four", "five or more"],
            "seats": ["two", "four", "more than four"],
            "boot": ["small", "medium", "big"],
            "safety": ["low", "medium", "high"],
        },
    ),
}
