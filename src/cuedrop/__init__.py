"""Active learning that chooses which row to ask about and which attributes to hide."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cuedrop.audit import audit_decisions as audit_decisions
    from cuedrop.errors import CuedropError as CuedropError
    from cuedrop.errors import PoolExhaustedError as PoolExhaustedError
    from cuedrop.learning import Adaptive as Adaptive
    from cuedrop.learning import Dropout as Dropout
    from cuedrop.learning import Learner as Learner
    from cuedrop.learning import Query as Query
    from cuedrop.learning import Rotate as Rotate
    from cuedrop.learning import error_probability as error_probability
    from cuedrop.projects import Project as Project
    from cuedrop.scoring import load_model as load_model
    from cuedrop.simulation import simulate as simulate
    from cuedrop.tables import Table as Table
    from cuedrop.tables import read_table as read_table
    from cuedrop.tables import write_table as write_table
    from cuedrop.trials.planner import plan_trial as plan_trial

__version__ = "0.1.0"

# Loaded on first use, so that `cuedrop --help` does not wait for NumPy and Polars.
_HOMES = {
    "CuedropError": "errors",
    "PoolExhaustedError": "errors",
    "Table": "tables",
    "read_table": "tables",
    "write_table": "tables",
    "Learner": "learning",
    "Query": "learning",
    "Adaptive": "learning",
    "Dropout": "learning",
    "Rotate": "learning",
    "error_probability": "learning",
    "simulate": "simulation",
    "audit_decisions": "audit",
    "plan_trial": "trials.planner",
    "Project": "projects",
    "load_model": "scoring",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'cuedrop' has no attribute {name!r}")
    return getattr(import_module(f"cuedrop.{_HOMES[name]}"), name)
