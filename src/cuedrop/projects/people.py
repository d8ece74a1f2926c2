"""People's names. One rule holds everywhere: case and spacing make no other person."""

from cuedrop.errors import CuedropError

OWNER = "owner"
_LONGEST_NAME = 100


def checked_name(name: str) -> str:
    """A person's name without the spaces around it."""
    name = name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise CuedropError(
            f"{name!r} cannot be a name. Use 1 to {_LONGEST_NAME} printable characters."
        )
    return name
