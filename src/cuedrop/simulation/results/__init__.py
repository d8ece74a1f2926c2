"""What the runs showed: scores, the verdict, frames, figures and the report."""

from cuedrop.simulation.results.results import Results

__all__ = ["Results"]
