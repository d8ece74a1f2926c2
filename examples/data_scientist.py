"""From a table without labels to a model: a project, three annotators, an audit and the exports.

The annotators here are simulated. For real ones, run `cuedrop label` on the project's file.
"""

import tempfile
from pathlib import Path

import numpy as np

from cuedrop import Project, load_model, read_table
from cuedrop.simulation.annotators import ANNOTATORS
from cuedrop.tables import read_target

SIMULATED = ["take-the-best", "sloppy", "expert"]
BUDGET = 60


def main(folder: Path) -> None:
    sample = read_table("sample:wdbc")
    target = read_target(sample, "diagnosis")
    table = sample.drop(target.name)
    classes = [str(name) for name in target.classes]

    path = folder / "biopsies.cuedrop"
    with Project.create(path, table, classes, budget=BUDGET, second_opinion=0.1) as project:
        rng = np.random.default_rng(0)
        people = {name: ANNOTATORS[name].fit(table, target.codes, rng) for name in SIMULATED}
        for _ in range(BUDGET):
            for name, answer in people.items():
                card = project.ask(annotator=name)
                project.tell(card, classes[answer(card.shown, card.row)], annotator=name)

        insights, agreement = project.insights(), project.summary().agreement
        for finding in project.audit():
            print(f"Simulated {finding.annotator}: {finding.verdict}, first {finding.top_cue}")
        print(f"They agreed on {agreement.agreed} of {agreement.pairs} second opinions.")
        print(insights.stopping.advice)
        project.export(labels=folder / "labels.csv", model=folder / "model.json")

    predicted = load_model(folder / "model.json").predict(table)
    accuracy = np.mean(predicted == np.array(classes)[target.codes])
    print(f"The model matches the true diagnosis on {accuracy:.0%} of the table.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
