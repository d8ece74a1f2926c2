from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest
from hypothesis import settings

from cuedrop.cli import main

pytest_plugins = ["tests.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run `cuedrop ...` in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def applicants():
    """A simulated recruiter goes by career gaps, which women have more often."""
    rng = np.random.default_rng(0)
    sex, (skill, noise) = rng.choice(["f", "m"], 1200), rng.normal(size=(2, 1200))
    gap = (rng.exponential(1, 1200) * np.where(sex == "f", 3, 0.7)).round(1)
    said = np.where(skill - gap + 0.3 * noise > -1, "hire", "reject")
    return pl.DataFrame({"skill": skill.round(2), "gap": gap, "sex": sex, "said": said})
