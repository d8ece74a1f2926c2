import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def plain(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_whatever_the_source_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [one for name, one in project["optional-dependencies"].items() if name != "dev"]
    declared = {plain(one) for group in [project["dependencies"], *extras] for one in group}
    modules = {name for file in (ROOT / "src").rglob("*.py") for name in imported_by(file)}
    homes = packages_distributions()
    outside = modules - sys.stdlib_module_names - {"cuedrop"}
    assert {name for name in outside if not declared & set(map(plain, homes[name]))} == set()
