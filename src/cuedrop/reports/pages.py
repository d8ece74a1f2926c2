"""HTML pages from templates."""

from functools import cache
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from cuedrop import __version__
from cuedrop.sentences import counted
from cuedrop.tables import replacing


def render(package: str, template: str, /, **context: object) -> str:
    """Fill a file of the package's `templates/`, which may use base.html, report.css and `counted`.

    Every value is escaped.
    """
    return _environment(package).get_template(template).render(version=__version__, **context)


def write_file(path: Path, contents: str | bytes) -> None:
    """Write a page or a figure, whole or not at all."""
    with replacing(path) as temporary:
        temporary.write_bytes(contents.encode() if isinstance(contents, str) else contents)


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("cuedrop.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["counted"] = counted
    return environment
