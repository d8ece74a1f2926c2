"""All that a command prints passes here, and no password or control character gets through."""

import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TextIO, cast

if TYPE_CHECKING:
    from rich.console import Console

# All but tabs and the ends of lines, and also the marks that make a terminal reorder text.
_CONTROL = re.compile(r"(?!\t|\r?\n)[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# With the signs around it, since a password may also be a word that is rightly printed.
_PASSWORDS = {
    re.compile(r":[/\\]+[^:/]*(:.*@)", re.DOTALL): ":***@",
    re.compile(r"((?:password|pwd)\s*=.+)", re.IGNORECASE | re.DOTALL): "password=***",
}


class _Guarded:
    """A text stream that offers no way around its `write`."""

    buffer = None

    def __init__(self, stream: TextIO, secrets: dict[str, str]) -> None:
        self.unguarded, self._secrets = stream, secrets

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)

    def isatty(self) -> bool:
        return False

    def write(self, text: str) -> int:
        self.unguarded.write(self.cleaned(text))
        return len(text)

    def cleaned(self, text: str) -> str:
        for secret, mask in self._secrets.items():
            text = text.replace(secret, mask)
        # Spelled as in JSON, so that --json keeps its meaning.
        return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


@contextmanager
def guarded_output(arguments: Sequence[str]) -> Iterator[None]:
    secrets = _secrets_in(arguments)
    out, err = _Guarded(sys.stdout, secrets), _Guarded(sys.stderr, secrets)

    def show_warning(message: Warning | str, *_: object, **__: object) -> None:
        # Cleaned here, since a progress bar puts a stream of its own in place of ours.
        print(err.cleaned(f"Warning: {message}"), file=sys.stderr)

    with (
        redirect_stdout(cast(TextIO, out)),
        redirect_stderr(cast(TextIO, err)),
        warnings.catch_warnings(),
    ):
        warnings.showwarning = show_warning
        yield


def _secrets_in(arguments: Sequence[str]) -> dict[str, str]:
    """An address may be typed in any place, and so be quoted as a value or as a path."""
    secrets = {
        found[1]: mask
        for argument in arguments
        for text in (argument, str(PurePath(argument)))
        for spelling in (text, repr(text)[1:-1])
        for pattern, mask in _PASSWORDS.items()
        if (found := pattern.search(spelling))
    }
    return dict(sorted(secrets.items(), key=lambda pair: -len(pair[0])))


def plain_console() -> "Console":
    """It reads no markup. Its text is cleaned before its own codes, such as for bold, are added."""
    from rich.console import Console
    from rich.segment import Segment

    out = sys.stdout if isinstance(sys.stdout, _Guarded) else _Guarded(sys.stdout, {})

    class GuardedConsole(Console):
        def render(self, *arguments: Any, **options: Any) -> Iterable[Segment]:
            for segment in super().render(*arguments, **options):
                yield segment._replace(text=out.cleaned(segment.text))

    return GuardedConsole(file=out.unguarded, markup=False, highlight=False, emoji=False)


def printable(text: str, most: int = 40) -> str:
    """On one line, and cut short."""
    shown = "".join(character if character.isprintable() else " " for character in text[:most])
    return shown + "…" * (len(text) > most)
