"""The docs' Python and the examples run, and their links and commands exist."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from cuedrop.cli import build_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def named(paths):
    return pytest.mark.parametrize("path", paths, ids=[path.name for path in paths])


@named([page for page in PAGES if blocks(page, "python")])
def test_a_pages_python_runs_from_top_to_bottom(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(path, "python")), path.name, "exec"), {"__name__": "__main__"})


@named(sorted(ROOT.glob("examples/*.py")))
def test_an_example_runs(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(path), run_name="__main__")
    assert capsys.readouterr().out


@named(PAGES)
def test_links_lead_somewhere(path):
    for target, heading in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


@named([page for page in PAGES if "\ncuedrop " in "\n" + "".join(blocks(page, "sh"))])
def test_commands_parse(path):
    commands = get_command(build_app()).commands
    for line in "".join(blocks(path, "sh")).replace("\\\n", "").splitlines():
        if line.startswith("cuedrop "):
            _, name, *arguments = shlex.split(line, comments=True)
            assert commands[name].make_context(name, arguments).params
