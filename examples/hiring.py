"""Hiring: an unfair cue is found and struck, and a shortlist is drawn up. See docs/points.md.

The applicants are made up, and the recruiter is simulated.
"""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cuedrop import Project
from cuedrop.scoring import predict_file

CLASSES = ["reject", "interview"]
SKILLS = np.array(["python", "sql", "excel", "sales", "design", "french"])
ANSWERS, SLIPS = 150, 0.08


def make_applicants(count: int, rng: np.random.Generator) -> pl.DataFrame:
    """Women have longer gaps, and so more part-time years. Neither bears on `did_well`."""
    sex, (test, years, luck) = rng.choice(["female", "male"], count), rng.normal(size=(3, count))
    gap = rng.exponential(np.where(sex == "female", 2.0, 0.6))
    has = rng.random((count, len(SKILLS))) < 0.4
    return pl.DataFrame(
        {
            "ref": [f"A{number:05}" for number in range(count)],
            "test_score": (60 + 12 * test).round(),
            "skills": ["; ".join(SKILLS[own]) or "none listed" for own in has],
            "years_worked": (8 + 3 * years).clip(0).round(),
            "career_gap": gap.round(1),
            "part_time_years": (0.7 * gap + rng.exponential(1, count)).round(1),
            "sex": sex,
            "did_well": test + 0.6 * years + 1.2 * has[:, 0] + 0.8 * luck > 0.7,
        }
    )


def recruiter(shown: Mapping[str, Any], rng: np.random.Generator) -> str:
    """Goes by the first of these that is shown, but for slips."""
    cues = {
        "career_gap": lambda years: years < 1,
        "test_score": lambda score: score > 62,
        "skills": lambda skills: "python" in skills,
        "years_worked": lambda years: years > 8,
    }
    verdicts = [test(shown[name]) for name, test in cues.items() if name in shown]
    is_yes = verdicts[0] if verdicts else rng.random() < 0.5
    return CLASSES[int(is_yes != (rng.random() < SLIPS))]


def main(folder: Path) -> None:
    rng = np.random.default_rng(0)
    applicants = make_applicants(4000, rng).drop("did_well")
    with Project.create(
        folder / "hiring.cuedrop", applicants, CLASSES, id_column="ref", protected=["sex"]
    ) as project:
        for _ in range(ANSWERS):
            card = project.ask(annotator="recruiter")
            project.tell(card, recruiter(card.shown, rng), annotator="recruiter")
        print(project.audit()["recruiter"])
        print(project.insights().impact.columns["sex"].finding)

        project.configure(struck=["career_gap"])
        print("With career_gap struck:", project.insights().impact.columns["sex"].finding)

        applicants.write_csv(folder / "applicants.csv")
        shortlist = folder / "shortlist.csv"
        predict_file(project.model, folder / "applicants.csv", shortlist, top=50, reasons=3)
        print(pl.read_csv(shortlist).select("rank", "ref", "^reason_.*$").head(3))
        project.export(card=folder / "card.html")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
