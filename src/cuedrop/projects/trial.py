"""A project's randomised trial: whether it can start, its result, and going on afterwards."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.projects.settings import Settings
from cuedrop.projects.state import ProjectState, Setup
from cuedrop.projects.storage.history import ProjectHistory
from cuedrop.trials import Evidence, Plan, TrialResult, conclude
from cuedrop.trials.plan import model_for

_FEWEST_OF_A_CLASS = 2


class Referee:
    """Compares the arms once, as they stood when the last planned answer came in."""

    def __init__(self, state: ProjectState) -> None:
        self._state = state
        self._lock = threading.Lock()
        self._result: TrialResult | None = None

    def result(self) -> TrialResult:
        with self._state.store.reading() as history:
            if (end := history.at_end_of_trial) is None:
                return TrialResult(
                    _plan(history.settings), history.trial_answers, len(history.held_out)
                )
        with self._lock:
            if self._result is None:
                self._result = conclude(_evidence(self._state.setup_of(end), end))
            return self._result


def settings_of_arm(history: ProjectHistory, name: str) -> dict[str, Any]:
    """The changes with which a project asks as this arm did."""
    end = history.at_end_of_trial
    arms = {arm.name: arm for arm in _plan((end or history).settings).arms}
    if end is None:
        raise CuedropError("The trial is still running. Choose an arm once all its answers are in.")
    if name not in arms:
        raise unknown_name("arm", name, arms)
    changes = arms[name].strategy
    if history.settings.model != model_for(history.settings.hiding):
        del changes["model"]  # The owner chose it.
    return changes


def check_can_start(settings: Settings, rows: int, outcomes: Mapping[str, Any]) -> None:
    """Refuse a trial that could never be judged, or never end."""
    if (plan := settings.plan) is None:
        return
    held_out, taught = outcomes["held_out"].values(), outcomes["taught"].values()
    _require_outcomes([len(of_a_class) for of_a_class in held_out])
    if both := set(settings.fixed_rows).intersection(row for own in held_out for row in own):
        raise CuedropError(
            f"Row {min(both)} is one of the fixed rows, but its outcome is held out, so an answer "
            "about it would teach no arm. Take the rows with known outcomes off the list."
        )
    free = rows - sum(map(len, [*held_out, *taught]))
    if not settings.fixed_rows and free * settings.overlap < plan.answers_an_arm:
        raise CuedropError(
            f"Each arm needs {plan.answers_an_arm:,} answers, but only {free:,} rows are without "
            "a known outcome. Plan fewer answers with --trial-answers, or give more rows."
        )


def _plan(settings: Settings) -> Plan:
    if (plan := settings.plan) is None:
        raise CuedropError(
            "This project has no trial. A trial is planned when a project starts, such as with "
            "`cuedrop label DATA --trial none,adaptive`."
        )
    return plan


def _require_outcomes(by_class: Sequence[int]) -> None:
    if sum(count >= _FEWEST_OF_A_CLASS for count in by_class) < 2:
        raise CuedropError(
            f"A trial compares its arms on held-out known outcomes, and needs {_FEWEST_OF_A_CLASS} "
            f"or more of each of two classes, but {sum(by_class):,} outcomes are held out in all. "
            "Name a column of known outcomes with --truth (truth_column= in Python), and hold "
            "them out with --holdout 1."
        )


def _evidence(setup: Setup, end: ProjectHistory) -> Evidence:
    settings, rows = end.settings, sorted(end.held_out)
    labels = np.array([settings.classes.index(str(end.held_out[row])) for row in rows], np.intp)
    _require_outcomes(np.bincount(labels).tolist())
    learners = setup.arm_learners
    return Evidence(
        plan=_plan(settings),
        learners=learners,
        records=[r for r in end.records if r.arm is not None and r.row not in end.held_out],
        features=learners[0].encode(learners[0].table)[rows],
        labels=labels,
        taught=end.taught,
        never_shown=settings.never_show,
    )
