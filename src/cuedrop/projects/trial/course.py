"""A project's randomised trial: its progress, its evidence, abandoning it, and going on."""

from collections.abc import Collection
from typing import Any

import numpy as np

from cuedrop.errors import CuedropError, unknown_name
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.settings import Settings
from cuedrop.projects.setup import Snapshot
from cuedrop.projects.trial.needs import needs_of
from cuedrop.trials import Arm, Evidence, Plan, TrialResult
from cuedrop.trials.plan import model_for


def progress_of_trial(history: ProjectHistory, rows: int, gone: Collection[str]) -> TrialResult:
    """Of one that has not finished. The people who are `gone` can answer no more."""
    trial = history.trial
    return TrialResult(
        plan=_plan(history),
        answers=len(trial.counted),
        outcomes=len(history.outcomes.held_out),
        needs=() if trial.is_abandoned else tuple(needs_of(history, rows, gone)),
        is_abandoned=trial.is_abandoned,
    )


def withdrawn_since(history: ProjectHistory, end: int) -> list[str]:
    """A remark on each batch that the result rests on, and that no longer stands."""
    return [
        f"This result rests on batch {batch.number}, which has since been withdrawn."
        for batch in history.batches.every
        if batch.kind != "opinions" and batch.position <= end < (batch.withdrawn_position or 0)
    ]


def abandon(journal: ProjectJournal) -> None:
    _plan(journal.history)
    if journal.history.trial.ended_at is not None:
        raise CuedropError("The trial has finished, so it cannot be abandoned. Its result stands.")
    if journal.history.trial.is_running:
        journal.abandon_trial()


def unassign_barred(journal: ProjectJournal) -> None:
    """No arm learns from a row that was withdrawn, or whose case is held out."""
    records = (record for row in journal.history.barred for record in journal.history.about(row))
    journal.unassign(sorted(record.id for record in records if record.question.arm is not None))


def settings_of_arm(history: ProjectHistory, name: str) -> dict[str, Any]:
    """The changes with which a project asks as this arm did."""
    plan = _plan(history)
    arms = {arm.name: arm for arm in plan.arms}
    if history.trial.is_running:
        raise CuedropError(
            "The trial is still running. Choose an arm once it has finished, or abandon it."
        )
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


def _plan(history: ProjectHistory) -> Plan:
    if (plan := history.trial.plan) is None:
        raise CuedropError(
            "This project has no trial. A trial is planned when a project starts, such as with "
            "`cuedrop label DATA --trial none,adaptive`."
        )
    return plan


def evidence_in(end: Snapshot) -> Evidence:
    history, settings, learners = end.history, end.setup.settings, end.setup.arm_learners
    held_out = history.outcomes.held_out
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
