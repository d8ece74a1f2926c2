"""What a trial needs in order to finish: outcomes, rows, people, and a budget for each of them.

The supply is the most that could come, so whatever is said to be lacking is surely lacking.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from math import ceil

from cuedrop.errors import CuedropError
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.trial import FEWEST_OF_A_CLASS, can_score_on
from cuedrop.projects.trial.supply import Shortfall, Supply
from cuedrop.sentences import counted
from cuedrop.trials import Plan

_ADD_ROWS = "Add them with `cuedrop add`."


def check_can_start(history: ProjectHistory, rows: int) -> None:
    """Refuse a trial that no number of people could finish, or that could never be judged."""
    settings, held_out = history.settings, history.outcomes.held_out
    if (plan := settings.plan) is None:
        return
    if not can_score_on(held_out):
        raise CuedropError(
            f"{_too_few_outcomes(history)} Name a column of known outcomes with --truth "
            "(truth_column= in Python), and hold them out with --holdout 1."
        )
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
    check_budget(history)
    supply = Supply(plan, history, rows)
    if 0 < (fixed := len(settings.fixed_rows)) < plan.fewest_a_person:
        raise CuedropError(
            f"{_a_round(plan)}, but only {counted(fixed, 'row is', 'rows are')} fixed. "
            "List more rows, or plan fewer answers with --trial-answers."
        )
    if not fixed and (room := supply.room_in_rows()) < plan.answers:
        raise CuedropError(
            f"The trial needs {plan.answers:,} answers, but only {len(supply.askable):,} rows "
            f"are without a known outcome, and they can take {room:,}. Plan fewer answers with "
            "--trial-answers, or give more rows."
        )


def check_budget(history: ProjectHistory) -> None:
    plan, budget, left = history.trial.plan, history.settings.budget, history.budget_in_trial
    if plan and left is not None and left < plan.fewest_a_person:
        checks = f", and spot checks take {budget - left}" if budget and budget > left else ""
        raise CuedropError(
            f"{_a_round(plan)}, but the budget is {budget}{checks}. "
            f"Raise --budget{', or lower --spot-checks' * bool(checks)}."
        )


def needs_of(history: ProjectHistory, rows: int, gone: Collection[str]) -> Iterator[str]:
    """What the running trial lacks, if everyone who has answered goes on, but those `gone`."""
    assert history.trial.plan is not None
    supply, missing = Supply(history.trial.plan, history, rows), history.trial.missing
    if not can_score_on(history.outcomes.held_out):
        yield f"{_too_few_outcomes(history)} Add more with `cuedrop outcomes`."
    if not history.settings.fixed_rows and (room := supply.room_in_rows()) < missing:
        more = ceil((missing - room) / supply.answers_a_row())
        yield (
            f"It needs at least {counted(more, 'more row')}: those that are left can "
            f"take only {room:,} of the missing answers. {_ADD_ROWS}"
        )
    elif missing > 0:
        team = {str(history[query].annotator) for query in history.trial.counted}
        if short := supply.shortfall_of(team.difference(gone)):
            yield from _needs_of_team(history, short)


def _needs_of_team(history: ProjectHistory, short: Shortfall) -> Iterator[str]:
    if (people := short.newcomers) is None:
        yield "No row is left for the missing answers, even if new people come. " + (
            "The fixed rows cannot change, so it cannot finish."
            if history.settings.fixed_rows
            else f"It needs more rows. {_ADD_ROWS}"
        )
    elif history.trial.counted:
        ways = [f"answers from at least {counted(people, 'more person', 'more people')}"]
        ways += ["a higher --budget"] * ("budget" in short.limits)
        ways += ["more rows from `cuedrop add`"] * ("pool" in short.limits)
        to_come = history.trial.missing - short.answers
        yield (
            f"It needs {', or '.join(ways)}: those who have answered so far can give "
            f"{f'only {to_come:,}' if to_come else 'none'} of the missing answers."
        )
    elif people > 1:
        most = short.shares[0]
        yield f"It needs answers from at least {people:,} people: each can give {most:,}."


def _too_few_outcomes(history: ProjectHistory) -> str:
    held = Counter(history.outcomes.held_out.values())
    classes = ", ".join(f"{name}: {held[name]:,}" for name in history.settings.classes)
    return (
        f"A trial compares its arms on held-out known outcomes, and needs {FEWEST_OF_A_CLASS} or "
        f"more of each of two classes, but {held.total():,} outcomes are held out ({classes})."
    )


def _a_round(plan: Plan) -> str:
    if plan.design == "people":
        return "Each person must be able to answer in the trial"
    return (
        f"Each person works in every arm, which takes {plan.fewest_a_person} answers "
        f"({plan.block} in each)"
    )
