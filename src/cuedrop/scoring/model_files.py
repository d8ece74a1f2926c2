"""A model as a JSON file, which loads without running any code from it."""

import json
import os
from pathlib import Path
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.learning import model_from_dict, model_to_dict
from cuedrop.tables import replacing


def save_model(model: Any, path: str | os.PathLike[str]) -> None:
    text = json.dumps(model_to_dict(model), indent=1, ensure_ascii=False, allow_nan=False)
    with replacing(path) as temporary:
        temporary.write_text(f"{text}\n", encoding="utf-8")


def load_model(path: str | os.PathLike[str]) -> Any:
    """Read what `cuedrop export --model` wrote: a fitted scikit-learn pipeline on the raw frame."""
    try:
        document = json.loads(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise CuedropError(f"Cannot read the model {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise CuedropError(
            f"{path} is not a cuedrop model. Make one with `cuedrop export PROJECT --model FILE`."
        ) from error
    return model_from_dict(document)
