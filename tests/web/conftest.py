from contextlib import ExitStack
from dataclasses import dataclass

import httpx
import numpy as np
import pytest

from cuedrop import Project
from cuedrop.web import Server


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

        def start(data=loans, classes=("approve", "decline"), network=None, **settings):
            settings = {"hiding": "rotate", "interview": False, **settings}
            project = Project.create(tmp_path / "loans.cuedrop", data, classes, **settings)
            stack.enter_context(project)
            server = stack.enter_context(Server(port=0, **(network or {})))
            server.start(project)
            return Served(project, server, stack)

        yield start
