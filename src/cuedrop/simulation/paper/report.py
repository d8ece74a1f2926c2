"""The report of `cuedrop paper`."""

from pathlib import Path

from cuedrop.simulation.paper.figures import equation_figure, geometry_figure, sweep_figure
from cuedrop.simulation.paper.replication import Replication


def save_replication(replication: Replication, folder: Path) -> Path:
    """Write everything into `folder`, and give the report's path."""
    figures = {
        "geometry": geometry_figure(),
        "equation": equation_figure(replication),
        "angles": sweep_figure(replication),
    }
    report = replication.results.report()
    return report.save(
        folder, replication.to_dict(), "paper.html", figures, replication=replication
    )
