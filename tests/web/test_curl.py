"""The docs' `curl` commands, as they stand, against a server of the test's own."""

import json
import os
import subprocess

from tests.programs import installed
from tests.released.shown import blocks, today

ADDRESS = "http://127.0.0.1:8710"


def test_the_commands_get_a_row_and_answer_it(serve):
    installed("curl")
    served = serve()
    script = "".join(block for text in today().values() for block in blocks(text, "sh"))
    lines = [line for line in script.replace("\\\n", "").splitlines() if line.startswith("curl ")]
    settings = {"PATH": os.environ["PATH"], "TOKEN": served.token("Ann"), "NO_PROXY": "*"}
    for line in lines:
        assert line.count("://") == line.count(ADDRESS) == 1
        command = f"{line.replace(ADDRESS, served.server.address)} --fail-with-body"
        done = subprocess.run(command, shell=True, env=settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        assert json.loads(done.stdout)
    assert served.project.labels().select("annotator", "label").rows() == [("Ann", "approve")]
