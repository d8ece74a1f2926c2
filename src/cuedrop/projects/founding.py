"""Starting a project: everything is checked, and only then is its file made."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cuedrop.errors import CuedropError
from cuedrop.learning.classes import check_limits
from cuedrop.projects.exchange.new_rows import warn_of_unfit_ids
from cuedrop.projects.labels import read_labels
from cuedrop.projects.settings import Settings, own_classifier, resolved
from cuedrop.projects.setup import Setup, check_with_a_learner
from cuedrop.projects.split import first_split, settle
from cuedrop.projects.storage.file_format import refuse_to_overwrite
from cuedrop.projects.storage.store import Store
from cuedrop.projects.strategies import load_given
from cuedrop.projects.trial.needs import check_can_start
from cuedrop.tables import Table, load_table


def create_project(path: Path, data: Any, given: Mapping[str, Any]) -> set[str]:
    """Make the file, and give the names of the strategies among the `given` settings."""
    refuse_to_overwrite(path)
    table = load_table(data)
    settings = resolved(given, table)
    check_limits(settings.classes)
    if keys := [name for name in (settings.id_column, settings.group_column) if name is not None]:
        table = Table(table, kinds=dict.fromkeys(keys, "id"))
    if settings.id_column is not None:
        warn_of_unfit_ids(table[settings.id_column])
    plugins = load_given(settings, given)
    known = _known_outcomes(table, settings)
    check_with_a_learner(table, settings, own_classifier(given.get("model")))
    setup = Setup(table, settings)
    with Store.creating(path, table) as journal:
        journal.configure(settings)
        journal.set_outcomes((), **first_split(setup, known))
        settle(journal, setup)
        if not journal.history.open_to(None, len(table)).any():
            raise CuedropError(
                "Every row has an outcome, or is of a case that is held out, which leaves nothing "
                "to ask. Leave the truth column blank in the rows to be labelled, or exclude it."
            )
        check_can_start(journal.history, len(table))
    return plugins


def _known_outcomes(table: Table, settings: Settings) -> dict[int, str]:
    if (column := settings.truth_column) is None:
        return {}
    if not (known := read_labels(table, column, settings.classes, settings.mapping or {})):
        raise CuedropError(f"The truth column {column!r} is empty. Fill some rows, or exclude it.")
    return known
