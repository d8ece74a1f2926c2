from datetime import timedelta

import numpy as np
import pytest

from cuedrop.projects import Project
from cuedrop.projects.record import clock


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
def truth(loans):
    return ["approve" if income > 50 else "decline" for income in loans["income"]]


@pytest.fixture
def start(tmp_path, loans):
    """Create a project on the loans, and close it after the test."""
    opened = []

    def create(name="loans", data=None, **settings):
        settings = {"classes": ["approve", "decline"], "hiding": "rotate", **settings}
        opened.append(Project.create(tmp_path / f"{name}.cuedrop", data or loans, **settings))
        return opened[-1]

    yield create
    for project in opened:
        project.close()


@pytest.fixture
def trial(start, loans, truth):
    """Start a trial in which the outcomes of the first 100 loans are known."""
    data = {**loans, "repaid": truth[:100] + [None] * 200}
    plan = {"trial": ["none", "rotate"], "trial_answers": 24, "holdout": 1.0}
    return lambda **settings: start(**{"data": data, "truth_column": "repaid", **plan, **settings})


@pytest.fixture
def label(truth):
    """Give so many right answers, and return their cards."""

    def answer(project, count, annotator="ann"):
        cards = []
        for _ in range(count):
            card = project.ask(annotator=annotator)
            cards.append(project.tell(card, truth[card.row], annotator=annotator))
        return cards

    return answer


@pytest.fixture
def wait(monkeypatch):
    """Move the projects' clock forward."""
    real, ahead = clock.now, []
    monkeypatch.setattr(clock, "now", lambda: real() + timedelta(minutes=sum(ahead)))
    return lambda minutes: ahead.append(minutes)
