"""The errors that cuedrop raises for a user's mistake."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class CuedropError(ValueError):
    """A user's mistake. The message names the cause and the mend."""


class PoolExhaustedError(CuedropError):
    """No row is left to ask this annotator about."""


class ConflictError(CuedropError):
    """The query is not in a state that allows this."""


def checked_row(row: object, rows: int) -> int:
    if isinstance(row, bool) or not isinstance(row, int | Integral) or not 0 <= int(row) < rows:
        raise CuedropError(
            f"There is no row {row!r}. A row is a position from 0 to {rows - 1}, "
            "whatever the frame's index."
        )
    return int(row)


def require_count(name: str, value: object, *, least: int) -> None:
    if not isinstance(value, int | Integral) or int(value) < least:
        raise CuedropError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def unknown_name(what: str, name: object, valid: Iterable[str]) -> CuedropError:
    """Build the error for a name that is not one of `valid`.

    >>> print(unknown_name("sampler", "entropi", ["entropy", "random"]))
    Unknown sampler 'entropi'. Did you mean 'entropy'? Choose from: entropy, random.
    """
    names = list(valid)
    nearest = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listed = ", ".join(names[:30]) + (f" and {len(names) - 30} more" if len(names) > 30 else "")
    return CuedropError(f"Unknown {what} {name!r}.{hint} Choose from: {listed}.")
