"""Compare ways of asking, on labelled tables, with simulated annotators."""

from cuedrop.evaluation import Estimate
from cuedrop.simulation.annotators import Team
from cuedrop.simulation.arms import Arm
from cuedrop.simulation.experiment import simulate
from cuedrop.simulation.problem import Problem, load_problem
from cuedrop.simulation.results import Results

__all__ = ["Arm", "Estimate", "Problem", "Results", "Team", "load_problem", "simulate"]
