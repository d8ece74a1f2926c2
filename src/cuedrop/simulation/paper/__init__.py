"""The drop-out paper's experiment, the checks of its claims, and their report."""

from cuedrop.simulation.paper.replication import replicate
from cuedrop.simulation.paper.report import save_replication

__all__ = ["replicate", "save_replication"]
