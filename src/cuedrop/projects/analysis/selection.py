"""Whom a project's model and its people select, by the protected columns. It needs no outcomes."""

from collections import defaultdict
from functools import partial

import numpy as np

from cuedrop.errors import CuedropError, require_count
from cuedrop.evaluation import decide
from cuedrop.evaluation.impact import Decisions, Impact, measure_impact
from cuedrop.learning import Follower
from cuedrop.learning.classes import favoured_class
from cuedrop.projects.setup import Snapshot


def impact_of(snapshot: Snapshot, learner: Follower, top: int | None = None) -> Impact:
    """The model selects the rows that it predicts as favourable, or else the `top` likeliest."""
    setup, settings, rows = snapshot.setup, snapshot.setup.settings, snapshot.setup.standing
    if not settings.protected:
        raise CuedropError(
            "The project has no protected column. Name one when you start it, with --protected."
        )
    favourable = settings.favourable or str(favoured_class(settings.classes, settings.ordered))
    code, chances = settings.classes.index(favourable), learner.predict_proba(setup.table)[rows]
    selected = decide(chances, learner.losses) == code
    if top is not None:
        require_count("top", top, least=1)
        selected = (-chances[:, code]).argsort(stable=True).argsort() < top
    return measure_impact(
        [setup.table[name] for name in settings.protected],
        favourable,
        "the model gives",
        Decisions(rows, selected),
        _answers_to_whole_rows(snapshot, favourable),
        partial(learner.points.toward, code, setup.table) if setup.is_linear else None,
        setup.cases if settings.group_column else None,
    )


def _answers_to_whole_rows(snapshot: Snapshot, favourable: str) -> dict[str, Decisions]:
    """Under a mask a person cannot go by their usual cue, and would seem fairer than they are."""
    said, usual = defaultdict[str, dict[int, bool]](dict), set(snapshot.setup.settings.never_show)
    for record in snapshot.history.opinions():
        if usual.issuperset(record.hidden):
            said[str(record.annotator)][record.row] = record.label == favourable
    return {
        name: Decisions(np.array(list(own)), np.array(list(own.values())))
        for name, own in said.items()
    }
