import numpy as np
import pytest

from cuedrop import Project


@pytest.fixture
def loans():
    """300 applications. Those with an income above 50 are the ones to approve."""
    rng = np.random.default_rng(0)
    return {
        "ref": [f"{number:05}" for number in range(300)],
        "income": rng.uniform(10, 90, 300).round(1).tolist(),
        "debt": rng.uniform(0, 1, 300).round(3).tolist(),
        "age": rng.integers(20, 70, 300).tolist(),
        "home": rng.choice(["own", "rent", "other"], 300).tolist(),
    }


@pytest.fixture
def project(tmp_path, loans):
    """A project on the loans, with 30 right answers."""
    path, classes = tmp_path / "loans.cuedrop", ["approve", "decline"]
    with Project.create(path, loans, classes, hiding="rotate") as project:
        for _ in range(30):
            card = project.ask(annotator="ann")
            project.tell(card, classes[loans["income"][card.row] <= 50], annotator="ann")
        yield project
