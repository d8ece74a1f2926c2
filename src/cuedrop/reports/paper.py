"""The report of `cuedrop paper`."""

from pathlib import Path

from cuedrop.reports.paper_figures import equation_figure, geometry_figure, sweep_figure
from cuedrop.reports.simulation import save_report
from cuedrop.simulation.paper import Replication


def save_replication(replication: Replication, folder: Path) -> Path:
    """Write everything into `folder`, and give the report's path."""
    figures = {
        "geometry": geometry_figure(),
        "equation": equation_figure(replication),
        "angles": sweep_figure(replication),
    }
    results, document = replication.results, replication.to_dict()
    return save_report(results, folder, "paper.html", document, figures, replication=replication)
