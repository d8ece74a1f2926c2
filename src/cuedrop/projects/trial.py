"""A project's randomised trial: whether it can start, its result, and going on afterwards."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.settings import Settings
from cuedrop.projects.setup import Snapshot
from cuedrop.trials import Arm, Evidence, Plan, TrialResult
from cuedrop.trials.plan import model_for

_FEWEST_OF_A_CLASS = 2


def progress_of_trial(history: ProjectHistory) -> TrialResult:
    return TrialResult(_plan(history), history.trial.answers, len(history.outcomes.held_out))


def settings_of_arm(history: ProjectHistory, name: str) -> dict[str, Any]:
    """The changes with which a project asks as this arm did."""
    plan = _plan(history)
    arms = {arm.name: arm for arm in plan.arms}
    if history.trial.is_running:
        raise CuedropError("The trial is still running. Choose an arm once all its answers are in.")
    if name not in arms:
        raise unknown_name("arm", name, arms)
    changes = {**_asking(plan, arms[name]), "model": arms[name].model}
    if history.settings.model != model_for(history.settings.hiding):
        del changes["model"]  # The owner chose it.
    return changes


def arms_in_use(plan: Plan, settings: Settings) -> list[str]:
    """The arms that ask as the project now does."""
    return [arm.name for arm in plan.arms if _asking(plan, arm).items() <= vars(settings).items()]


def _asking(plan: Plan, arm: Arm) -> dict[str, Any]:
    """A trial in which no arm used the statements decides nothing about them."""
    tried = {"uses_statements": arm.uses_statements} if plan.uses_statements else {}
    return {"hiding": arm.hiding, "sampler": arm.sampler, **tried}


def check_can_start(history: ProjectHistory, rows: int) -> None:
    """Refuse a trial that could never be judged, or never end."""
    settings, held_out = history.settings, history.outcomes.held_out
    free = int(history.open_to(None, rows).sum())
    if (plan := settings.plan) is None:
        return
    _require_outcomes(held_out)
    if plan.uses_statements and not settings.interview:
        raise CuedropError(
            "An arm of the trial uses the statements, but the interview is switched off, so nobody "
            "would be asked for one. Leave the interview on, or take +interview off the arm."
        )
    if both := {*held_out, *history.barred}.intersection(settings.fixed_rows):
        raise CuedropError(
            f"Row {min(both)} is one of the fixed rows, but its outcome is held out, so an answer "
            "about it would teach no arm. Take the rows with known outcomes off the list."
        )
    if not settings.fixed_rows and free * settings.overlap < plan.answers_an_arm:
        raise CuedropError(
            f"Each arm needs {plan.answers_an_arm:,} answers, but only {free:,} rows are without "
            "a known outcome. Plan fewer answers with --trial-answers, or give more rows."
        )


def _plan(history: ProjectHistory) -> Plan:
    if (plan := history.trial.plan) is None:
        raise CuedropError(
            "This project has no trial. A trial is planned when a project starts, such as with "
            "`cuedrop label DATA --trial none,adaptive`."
        )
    return plan


def _require_outcomes(held_out: Mapping[int, Hashable]) -> None:
    if sum(count >= _FEWEST_OF_A_CLASS for count in Counter(held_out.values()).values()) < 2:
        raise CuedropError(
            f"A trial compares its arms on held-out known outcomes, and needs {_FEWEST_OF_A_CLASS} "
            f"or more of each of two classes, but {len(held_out):,} outcomes are held out in all. "
            "Name a column of known outcomes with --truth (truth_column= in Python), and hold "
            "them out with --holdout 1."
        )


def evidence_in(end: Snapshot) -> Evidence:
    history, settings, learners = end.history, end.setup.settings, end.setup.arm_learners
    _require_outcomes(held_out := history.outcomes.held_out)
    rows = sorted(held_out)
    labels = np.array([settings.classes.index(held_out[row]) for row in rows], np.intp)
    in_arms = (record for record in history.records() if record.question.arm is not None)
    return Evidence(
        plan=_plan(history),
        learners=learners,
        records=[record for record in in_arms if history.may_learn_from(record.row)],
        held_out=learners[0].rows(np.array(rows)),
        labels=labels,
        cases=end.setup.cases[rows],
        taught=history.outcomes.taught,
        never_shown=settings.never_show,
        statements=history.trial.statements,
    )
