"""What the runs showed: scores, the verdict, frames, figures and the report."""

from cuedrop.simulation.results.results import Results
from cuedrop.simulation.results.summary import Score

__all__ = ["Results", "Score"]
