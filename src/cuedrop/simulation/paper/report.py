"""The report of `cuedrop paper`."""

from functools import partial
from pathlib import Path

from cuedrop.reports.figures import Chart
from cuedrop.simulation.paper.figures import equation_figure, geometry_figure, sweep_figure
from cuedrop.simulation.paper.replication import Replication


def save_replication(replication: Replication, folder: Path) -> Path:
    """Write everything into `folder`, and give the report's path."""
    charts: dict[str, Chart] = {
        "geometry": geometry_figure,
        "equation": partial(equation_figure, replication),
        "angles": partial(sweep_figure, replication),
    }
    report = replication.results.report()
    return report.save(folder, replication.to_dict(), "paper.html", charts, replication=replication)
