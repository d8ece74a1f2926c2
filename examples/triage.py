"""Triage, from the interview to the model card. See docs/labelling.md.

The visits are made up, and the two nurses are simulated.
"""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cuedrop import Project
from cuedrop.scoring import predict_file

CLASSES = ["routine", "urgent", "emergency"]
PATIENTS, VISITS, ANSWERS_EACH, LOOKED_UP = 900, 3, 60, 210
# For each vital sign: its usual value, and its spread.
VITALS = {"pressure": (130, 25), "pulse": (80, 16), "temperature": (37, 0.8), "breathing": (17, 4)}
HABITS = {
    "day nurse": ["pressure", "pulse", "temperature", "breathing"],
    "night nurse": ["pulse", "breathing", "pressure", "temperature"],
}


def make_visits(rng: np.random.Generator) -> pl.DataFrame:
    """A sign is bad at both ends, and a patient's visits are alike."""
    patient = np.arange(PATIENTS).repeat(VISITS)
    signs = 0.8 * rng.normal(size=(PATIENTS, 4))[patient] + 0.6 * rng.normal(size=(len(patient), 4))
    danger = abs(signs) @ [1.2, 1, 0.8, 0.8] + 0.4 * rng.normal(size=PATIENTS)[patient]
    vitals = zip(VITALS.items(), signs.T, strict=True)
    return pl.DataFrame(
        {
            "visit": [f"V{number:04}" for number in range(len(patient))],
            "patient": [f"P{number:03}" for number in patient],
            **{name: (usual + spread * sign).round(1) for (name, (usual, spread)), sign in vitals},
            "ward": rng.choice(["east", "west"], len(patient)),
            "need": np.take(CLASSES, np.digitize(danger, np.quantile(danger, [0.55, 0.85]))),
        }
    )


def nurse(habit: list[str], shown: Mapping[str, Any]) -> str:
    """Goes by how far the first sign that is shown lies from its usual value."""
    offs = [abs(shown[name] - VITALS[name][0]) / VITALS[name][1] for name in habit if name in shown]
    return CLASSES[np.digitize(offs[0], [0.8, 1.5]) if offs else 0]


def main(folder: Path) -> None:
    visits = make_visits(np.random.default_rng(0))
    with Project.create(
        folder / "triage.cuedrop",
        visits.drop("need"),
        CLASSES,
        ordered=True,
        id_column="visit",
        group_column="patient",
        costs={"emergency": 3},
    ) as project:
        for name, habit in HABITS.items():
            project.state_cues({"emergency": dict.fromkeys(habit[:2], "extreme")}, name)
        for name in [*HABITS] * ANSWERS_EACH:
            card = project.ask(annotator=name)
            project.tell(card, nurse(HABITS[name], card.shown), annotator=name)

        drawn = project.draw_lookups(LOOKED_UP)
        project.add_outcomes(visits.join(drawn, on="visit", how="semi"), label="need")
        print(project.insights().evaluation.verdict)
        print(project.scorecard().filter(attribute="pressure").select("value", "points", "doubt"))

        visits.drop("need").sort("pressure").tail(3).write_csv(folder / "tonight.csv")
        predict_file(project.model, folder / "tonight.csv", folder / "scored.csv", reasons=2)
        print(pl.read_csv(folder / "scored.csv").select("visit", "prediction", "^reason_.*$"))
        project.export(
            card=folder / "card.html", scorecard=folder / "points.xlsx", model=folder / "model.sql"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
