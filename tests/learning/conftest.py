import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def frame():
    """200 applicants: numbers, a category, an ordered category and gaps."""
    rng = np.random.default_rng(0)
    sizes = ["small", "medium", "large"]
    return pd.DataFrame(
        {
            "income": rng.normal(50, 15, 200).round(2),
            "debt": np.where(rng.random(200) < 0.1, np.nan, rng.random(200).round(3)),
            "age": rng.integers(20, 70, 200),
            "home": rng.choice(["own", "rent", "other"], 200),
            "size": pd.Categorical(rng.choice(sizes, 200), sizes, ordered=True),
        }
    )


@pytest.fixture
def truth(frame):
    return np.where(frame["income"] + frame["age"] > 95, "yes", "no").tolist()


@pytest.fixture
def answer():
    """Answer so many queries with `labels[row]`, or with `labels(query)`, and return them."""

    def run(learner, labels, count, annotator=None):
        queries = []
        for _ in range(count):
            query = learner.ask(annotator)
            learner.tell(query, labels(query) if callable(labels) else labels[query.row])
            queries.append(query)
        return queries

    return run
