import pytest

from cuedrop import Project
from tests.projects import conftest as projects

loans = projects.loans


@pytest.fixture
def project(tmp_path, loans):
    """A project on the loans, with 30 right answers."""
    path, classes = tmp_path / "loans.cuedrop", ["approve", "decline"]
    with Project.create(path, loans, classes, hiding="rotate") as project:
        for _ in range(30):
            card = project.ask(annotator="ann")
            project.tell(card, classes[loans["income"][card.row] <= 50], annotator="ann")
        yield project
