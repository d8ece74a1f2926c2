"""Reading the small TOML files that an owner writes."""

import os
import tomllib
from pathlib import Path
from typing import Any

from cuedrop.errors import CuedropError

_DEEPEST = 20


def read_toml(path: str | os.PathLike[str], what: str) -> dict[str, Any]:
    """`what` is the file's name in an error, such as "guide"."""
    too_deep = CuedropError(
        f"The {what} {path} nests lists or sections more than {_DEEPEST} deep. "
        "Check its brackets and dots."
    )
    try:
        content = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise CuedropError(f"Cannot read the {what} {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise CuedropError(f"The {what} {path} is not UTF-8. Save it as UTF-8.") from error
    except ValueError as error:  # also for a number of thousands of digits
        raise CuedropError(f"In the {what} {path}: {error}") from error
    except RecursionError:
        raise too_deep from None
    if _is_deeper(content, _DEEPEST):
        raise too_deep
    return content


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(one, levels - 1) for one in inner)
