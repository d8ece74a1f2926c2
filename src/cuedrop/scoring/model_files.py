"""A model as a JSON, skops or SQL file. Loading one runs no code from it."""

import json
import os
import re
from pathlib import Path
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.learning.models.storing.document import model_from_dict, model_to_dict
from cuedrop.scoring.destinations import is_project_file
from cuedrop.tables import replacing

_ZIP = b"PK\x03\x04"
# Besides .json, the endings that claim no other format: none, or a version as in `model.v2`.
_FIT_FOR_JSON = re.compile(r"(\.(json|model|txt|v?\d[\d_-]*))?")


def save_model(model: Any, path: str | os.PathLike[str], dialect: str | None = None) -> None:
    """Write the format that the suffix names. `dialect` names the database, for .sql."""
    content = model_bytes(model, path, dialect)
    with replacing(path) as draft:
        draft.write_bytes(content)


def model_bytes(model: Any, path: str | os.PathLike[str], dialect: str | None = None) -> bytes:
    suffix = Path(path).suffix.lower()
    if suffix == ".sql":
        from cuedrop.scoring.sql import to_sql

        return to_sql(model, dialect).encode()
    if dialect is not None:
        raise CuedropError(f"A dialect is for SQL. End the name {path} in .sql, or leave it out.")
    if suffix == ".skops":
        from cuedrop.scoring.skops_files import to_skops

        return to_skops(model)
    if not _FIT_FOR_JSON.fullmatch(suffix):
        raise CuedropError(
            f"Cannot write {path}: cuedrop does not export a model as {suffix}. "
            "End the name in .json or .sql, or in .skops for a classifier of your own."
        )
    text = json.dumps(model_to_dict(model), indent=1, ensure_ascii=False, allow_nan=False)
    return f"{text}\n".encode()


def load_model(path: str | os.PathLike[str]) -> Any:
    """Read what `cuedrop export --model` wrote: a fitted scikit-learn pipeline on the raw frame."""
    make_one = "Make one with `cuedrop export PROJECT --model FILE`."
    if is_project_file(Path(path).expanduser()):
        raise CuedropError(f"{path} is a project, and not a cuedrop model. {make_one}")
    if Path(path).suffix.lower() == ".sql":
        raise CuedropError(
            f"{path} is a query for a database. To load a model, export it as .json."
        )
    try:
        content = Path(path).expanduser().read_bytes()
        if content.startswith(_ZIP):
            from cuedrop.scoring.skops_files import from_skops

            return from_skops(content)
        return model_from_dict(json.loads(content))
    except OSError as error:
        raise CuedropError(f"Cannot read the model {path}: {error.strerror}.") from error
    except CuedropError as error:
        raise CuedropError(f"Cannot load {path}. {error}") from error
    except (ValueError, RecursionError) as error:
        raise CuedropError(
            f"{path} is not a cuedrop model, or its JSON is broken ({error}). {make_one}"
        ) from error
