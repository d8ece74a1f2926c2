"""Each command that a release showed runs, in a fresh folder with the files that it names."""

import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from cuedrop.web import Server
from tests.released.folders import furnish
from tests.released.shown import commands_in, parse, released

COMMANDS = sorted({command for text in released().values() for command in commands_in(text)})
# These are only parsed. The tests of the bridge, the databases and the cluster run their like.
NEEDS_A_SERVICE = re.compile("label-studio|postgresql://|--scheduler")
# Added at the end, where they overrule: a server stays on this machine, and an experiment is small.
RESTRAINTS = {
    "label": "--host 127.0.0.1 --port 0 --no-browser",
    "simulate": "--repeats 2 --queries 4 --workers 1",
    "plan-trial": "--repeats 5 --trial-answers 20 --workers 1",
}
WRITES = r"--(?:out|labels|predictions|model|training|consensus|curve) (\S+)"
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=t"


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    @cache
    def folder_for(classes, trial):
        folder = tmp_path_factory.mktemp("furnished")
        settings = {"trial": ["none", "adaptive"], "trial_answers": 30, "holdout": 1}
        furnish(folder, list(classes), **(settings if trial else {}))
        return folder

    return folder_for


@pytest.fixture
def ctrl_c_once_served(monkeypatch):
    start = Server.start

    def start_and_interrupt(server, project):
        start(server, project)
        raise KeyboardInterrupt

    monkeypatch.setattr(Server, "start", start_and_interrupt)


@pytest.mark.parametrize("command", [one for one in COMMANDS if NEEDS_A_SERVICE.search(one)])
def test_a_command_for_an_outside_service_parses(command):
    assert parse(command)


@pytest.mark.usefixtures("ctrl_c_once_served")
@pytest.mark.parametrize("command", [one for one in COMMANDS if not NEEDS_A_SERVICE.search(one)])
def test_a_command_runs(command, furnished, cli, tmp_path, monkeypatch):
    _, name, *arguments = shlex.split(command)
    classes = ("good", "bad") if "bad" in command else ("approve", "decline")
    shutil.copytree(furnished(classes, trial=name == "trial"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])  # A plug-in adds its folder.
    written = [Path(file) for file in re.findall(WRITES, command)]
    if "--classes" in arguments:
        written.append(Path(f"{Path(arguments[0].removeprefix('sample:')).stem}.cuedrop"))
    for file in written:
        file.unlink(missing_ok=True)
    if "--tls-cert" in arguments:
        if not shutil.which("openssl"):
            pytest.skip("openssl makes the certificate")
        subprocess.run(CERTIFY.split(), check=True, capture_output=True)

    outcome = cli(name, *arguments, *RESTRAINTS.get(name, "").split())
    sys.modules.pop("lab", None)
    assert outcome.code == 0, outcome.err
    assert all(file.exists() for file in written)
