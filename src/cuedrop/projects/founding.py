"""Starting a project: everything is checked, and only then is its file made."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cuedrop.projects.exchange.new_rows import warn_of_unfit_ids
from cuedrop.projects.exchange.split import split_outcomes
from cuedrop.projects.settings import own_classifier, resolved
from cuedrop.projects.setup import check_with_a_learner
from cuedrop.projects.storage.file_format import refuse_to_overwrite
from cuedrop.projects.storage.store import Store
from cuedrop.projects.strategies import load_given
from cuedrop.projects.trial import check_can_start
from cuedrop.tables import Table, load_table


def create_project(path: Path, data: Any, given: Mapping[str, Any]) -> set[str]:
    """Make the file, and give the names of the strategies among the `given` settings."""
    refuse_to_overwrite(path)
    table = load_table(data)
    settings = resolved(given, table)
    if settings.id_column is not None:
        table = Table(table, kinds={settings.id_column: "id"})
        warn_of_unfit_ids(table[settings.id_column])
    plugins = load_given(settings, given)
    taught, held_out = split_outcomes(table, settings)
    check_can_start(settings, len(table) - len(taught) - len(held_out), held_out)
    check_with_a_learner(table, settings, own_classifier(given.get("model")))
    with Store.creating(path, table) as journal:
        journal.configure(settings)
        journal.set_outcomes(taught=taught, held_out=held_out)
    return plugins
