"""The programs and commands that the docs show today, and that they showed at each release.

At a release, keep a copy beside the earlier ones, which never change:

    python tests/released/shown.py > tests/released/VERSION.md

Then add to `test_names.py` what is new in the docs' tables and sentences.
"""

import re
import shlex
from pathlib import Path

from typer.main import get_command

from cuedrop.cli import build_app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
_PART = re.compile(r"^## (\S+)\n(.*?)(?=^## |\Z)", re.S | re.M)


def today():
    """The text of each page, and each example as a page that holds only it."""
    texts = {page.name: page.read_text("utf-8") for page in PAGES}
    for example in sorted(ROOT.glob("examples/*.py")):
        texts[example.name] = fenced("python", example.read_text("utf-8"))
    return texts


def released():
    """The same for every release, under names such as `0.1.0/api.md`."""
    return {
        f"{copy.stem}/{name}": text
        for copy in sorted(Path(__file__).parent.glob("*.md"))
        for name, text in _PART.findall(copy.read_text("utf-8"))
    }


def program_in(text):
    return "\n".join(blocks(text, "python"))


def commands_in(text):
    lines = "".join(blocks(text, "sh")).replace("\\\n", "").splitlines()
    return [shlex.join(shlex.split(x, comments=True)) for x in lines if x.startswith("cuedrop ")]


def parse(command):
    _, name, *arguments = shlex.split(command)
    return get_command(build_app()).commands[name].make_context(name, arguments).params


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)


def fenced(language, code):
    return f"```{language}\n{code}```\n" if code else ""


if __name__ == "__main__":
    for name, text in today().items():
        commands = "".join(f"{command}\n" for command in commands_in(text))
        if code := fenced("python", program_in(text)) + fenced("sh", commands):
            print(f"## {name}\n\n{code}")
