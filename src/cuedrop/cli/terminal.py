"""Printing users' text: no markup is read in it, and no control character reaches the terminal."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


def plain_console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def printable(text: str, most: int = 40) -> str:
    shown = "".join(character if character.isprintable() else " " for character in text[:most])
    return shown + "…" * (len(text) > most)
