"""`cuedrop label`: start or resume a project, and serve it."""

import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuedrop.cli.flags import Plugins, option
from cuedrop.cli.labelling.settings import SettingFlags
from cuedrop.cli.reading import Reading
from cuedrop.errors import CuedropError

if TYPE_CHECKING:
    from cuedrop.projects import Project
    from cuedrop.web import Server


def command(
    source: Annotated[
        str,
        typer.Argument(metavar="DATA_OR_PROJECT", help="A table to label, or a project to resume."),
    ],
    settings: SettingFlags,
    project: Annotated[
        Path | None, option("FILE", "The new project's file. Default: DATA, as .cuedrop.")
    ] = None,
    plugin: Plugins = None,
    host: Annotated[
        str, option("ADDRESS", "Where to listen; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, option("N", "Default: the project's last, else the first free from 8710.")
    ] = None,
    url: Annotated[
        str | None, option("ADDRESS", "The address for links, such as https://NAME:PORT.")
    ] = None,
    tls_cert: Annotated[Path | None, option("FILE", "A PEM certificate: serve HTTPS.")] = None,
    tls_key: Annotated[Path | None, option("FILE", "The certificate's private key.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the owner's link in a browser.")] = True,
    *,
    reading: Reading,
) -> None:
    """Label a table in the browser, alone or with invited experts, or resume a project."""
    from cuedrop.projects import Project, is_project
    from cuedrop.web import Server

    network: dict[str, Any] = {"host": host, "url": url, "tls_cert": tls_cert, "tls_key": tls_key}
    with ExitStack() as stack:
        if is_project(source):
            _refuse_options_of_a_start(source, project, reading)
            opened = stack.enter_context(Project.open(source, plugins=plugin or ()))
            server = stack.enter_context(Server(port=port, **network))
            server.take_last_port(opened)
            opened.configure(**settings.parsed(opened.table))
        else:
            path = _new_project_path(source, project, settings.classes)
            server = stack.enter_context(Server(port=port, **network))
            table = reading.read(source)
            opened = stack.enter_context(Project.create(path, table, **settings.parsed(table)))
        _serve(opened, server, browser)


def _refuse_options_of_a_start(source: str, project: Path | None, reading: Reading) -> None:
    if project is not None or reading != Reading():
        raise CuedropError(
            f"{source} is a project and holds its own table. To resume it, leave out --project "
            "and the options for reading a table."
        )


def _new_project_path(source: str, chosen: Path | None, classes: str | None) -> Path:
    from cuedrop.projects.storage.file_format import SUFFIX
    from cuedrop.tables import source_name

    name = source_name(source).removeprefix("sample:")
    folder = Path() if "://" in name else Path(name).parent
    path = chosen or folder / f"{Path(name).stem or 'table'}{SUFFIX}"
    if path.exists():
        raise CuedropError(
            f"{path} already exists, and is never overwritten. Resume it with "
            f"`cuedrop label {shlex.quote(str(path))}`, or name a new file with --project."
        )
    if classes is None:
        raise CuedropError(
            "A new project needs the answers to choose from, such as --classes approve,decline."
        )
    return path


def _serve(project: "Project", server: "Server", browser: bool) -> None:
    import webbrowser

    project.workspace.warm_up()  # It may refuse, and should do so before a link is printed.
    server.announce(project)  # for an `invite` that follows at once
    link, file = server.link(project.owner_token()), shlex.quote(_short(project.path))
    _warn_if_unprotected(server)
    plugins = "".join(f" --plugin {shlex.quote(name)}" for name in project.plugins)
    if project.settings.base_rate is None and not project.in_trial:  # A trial would refuse it.
        print(
            "Note: answers say little about how common each class is. If you know that roughly, "
            f"add such as --base-rate {shlex.quote(project.settings.classes[-1])}=0.05-0.15.",
            file=sys.stderr,
        )
    if project.in_trial and (trial := project.trial()).needs:
        print(trial, file=sys.stderr)
    with _until_stopped():
        print(
            f"Your link, as the owner:\n\n  {link}\n\n"
            f"Answers are saved in {file} as they come. Ctrl+C stops the server.\n"
            f"  Invite someone:  cuedrop invite {file} NAME\n"
            f"  Resume later:    cuedrop label {file}{plugins}",
            flush=True,
        )
        if browser:  # Its request waits at the open port until the server has started.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        server.start(project)
        server.wait()
    server.close()  # before the project, which the last requests still use


def _warn_if_unprotected(server: "Server") -> None:
    if server.site.is_unprotected:
        print(
            "Warning: without TLS, anyone on the network can read the rows and the links' tokens. "
            "Add --tls-cert and --tls-key.",
            file=sys.stderr,
        )


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Let `kill`, or closing the terminal, end the command as tidily as Ctrl+C does."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # Under nohup the hang-up is ignored, and stays so.
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, signal.default_int_handler) for number in heeded}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
