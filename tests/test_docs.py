"""The docs' Python and the examples run, and their links and commands exist."""

import re
import runpy

import pytest

from tests.released.shown import PAGES, ROOT, commands_in, parse, program_in, released, today

TODAY = today()
# A program of a release runs too, unless today's docs still show the very same.
PROGRAMS = {code: name for name, text in (released() | TODAY).items() if (code := program_in(text))}


@pytest.mark.parametrize("program", PROGRAMS, ids=PROGRAMS.get)
def test_a_program_runs_from_top_to_bottom(program, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "program.py").write_text(program, "utf-8")
    runpy.run_path(str(tmp_path / "program.py"), run_name="__main__")
    assert capsys.readouterr().out or "print(" not in program


@pytest.mark.parametrize("path", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, heading in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_pages_that_the_code_names_exist():
    folders = ("src", "examples", "benchmarks", "scripts", "tests")
    code = "".join(
        file.read_text("utf-8") for one in folders for file in (ROOT / one).rglob("*.py")
    )
    named = set(re.findall(r"docs/[\w/-]+\.md", code))
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


@pytest.mark.parametrize("page", [name for name, text in TODAY.items() if commands_in(text)])
def test_commands_parse(page):
    assert all(map(parse, commands_in(TODAY[page])))
