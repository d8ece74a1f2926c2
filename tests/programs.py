"""Programs of the system that some tests run."""

import os
import shutil
from pathlib import Path

import pytest


def installed(name):
    """The program's path. Without it a test is skipped, but in CI it fails."""
    folders = [
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
        os.environ["PATH"],
        "/usr/sbin",
    ]
    if not (program := shutil.which(name, path=os.pathsep.join(folders))):
        notice = f"{name} is not installed. Run scripts/install_servers.sh."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(notice)
    return program
