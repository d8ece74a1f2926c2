from contextlib import ExitStack
from dataclasses import dataclass

import httpx
import numpy as np
import pytest

from cuedrop import Project
from cuedrop.web import Server
from tests.web.owning import by_income, opine


@pytest.fixture
def loans():
    """200 applications. No two numbers are spelled alike, so one can be searched for in a reply."""
    rng = np.random.default_rng(0)
    return {
        "income": (70_000_000 + rng.permutation(200)).tolist(),
        "debt": (80_000_000 + rng.permutation(200)).tolist(),
        "savings": (60_000_000 + rng.permutation(200)).tolist(),
        "score": (90_000_000 + rng.permutation(200)).tolist(),
        "home": rng.choice(["own", "rent"], 200).tolist(),
    }


@dataclass
class Served:
    project: Project
    server: Server
    stack: ExitStack

    def token(self, name):
        return self.project.owner_token() if name == "owner" else self.project.invite(name)

    def link(self, name):
        return self.server.link(self.token(name))

    def client(self, name=None, **options):
        headers = {"Authorization": f"Bearer {self.token(name)}"} if name else {}
        client = httpx.Client(
            base_url=self.server.address, headers=headers, trust_env=False, timeout=60, **options
        )
        return self.stack.enter_context(client)


@pytest.fixture
def serve(tmp_path, loans):
    """Start a project, and a real server for it on loopback."""
    with ExitStack() as stack:

        def start(
            data=loans, classes=("approve", "decline"), network=None, name="loans", **settings
        ):
            settings = {"hiding": "rotate", "interview": False, **settings}
            project = Project.create(tmp_path / f"{name}.cuedrop", data, classes, **settings)
            stack.enter_context(project)
            server = stack.enter_context(Server(port=0, **(network or {})))
            server.start(project)
            return Served(project, server, stack)

        yield start


@pytest.fixture
def busy(serve, loans):
    """Two simulated people go by income alone, but Bo turns 12 of Ann's rows the other way."""
    table = {**loans, "repaid": by_income(loans, range(40)) + [None] * 160}
    served = serve(table, truth_column="repaid", holdout=1.0, protected=["home"], budget=50)
    said = by_income(loans, range(200))
    opposite = [{"approve": "decline", "decline": "approve"}[label] for label in said]
    opine(served.project, "Ann", range(30, 80), said[30:80])
    opine(served.project, "Bo", range(68, 110), opposite[68:80] + said[80:110])
    return served
