"""Active learning that chooses which row to ask about and which attributes to hide."""

from importlib import import_module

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
    "Project": "projects",
    "load_model": "projects",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'cuedrop' has no attribute {name!r}")
    return getattr(import_module(f"cuedrop.{_HOMES[name]}"), name)
