"""Reading the small TOML files that an owner writes."""

import os
import tomllib
from pathlib import Path
from typing import Any

from cuedrop.errors import CuedropError


def read_toml(path: str | os.PathLike[str], what: str) -> dict[str, Any]:
    """`what` is the file's name in an error, such as "guide"."""
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise CuedropError(f"Cannot read the {what} {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise CuedropError(f"The {what} {path} is not UTF-8. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise CuedropError(f"In the {what} {path}: {error}") from error
