"""What a trial needs in order to finish: outcomes, rows, people, and a budget for each of them.

Every count here is the most that could come, so whatever is said to be lacking is surely lacking.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import ceil

from cuedrop.errors import CuedropError
from cuedrop.projects.errors import DoneError
from cuedrop.projects.labelling.due_rows import DueRows
from cuedrop.projects.labelling.progress import progress_of
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.trial import FEWEST_OF_A_CLASS, can_score_on
from cuedrop.trials import Plan
from cuedrop.trials.assignment import open_rows, seen_elsewhere

_NEWCOMER = ""  # Nobody has this name.
_ADD_ROWS = "Add them with `cuedrop add`."


def check_can_start(history: ProjectHistory, rows: int) -> None:
    """Refuse a trial that no number of people could finish, or that could never be judged."""
    settings, held_out = history.settings, history.outcomes.held_out
    if (plan := settings.plan) is None:
        return
    if not can_score_on(held_out):
        raise CuedropError(
            f"{too_few_outcomes(history)} Name a column of known outcomes with --truth "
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
    supply = _Supply(plan, history, rows)
    if 0 < (fixed := len(settings.fixed_rows)) < plan.fewest_a_person:
        raise CuedropError(
            f"{_a_round(plan)}, but only {_some(fixed, 'row is', 'rows are')} fixed. "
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


def too_few_outcomes(history: ProjectHistory) -> str:
    held = Counter(history.outcomes.held_out.values())
    classes = ", ".join(f"{name}: {held[name]:,}" for name in history.settings.classes)
    return (
        f"A trial compares its arms on held-out known outcomes, and needs {FEWEST_OF_A_CLASS} or "
        f"more of each of two classes, but {held.total():,} outcomes are held out ({classes})."
    )


def needs_of(history: ProjectHistory, rows: int, gone: Collection[str]) -> Iterator[str]:
    """What the running trial lacks, if everyone who has answered goes on, but those `gone`."""
    assert history.trial.plan is not None
    supply, missing = _Supply(history.trial.plan, history, rows), history.trial.missing
    if not can_score_on(history.outcomes.held_out):
        yield f"{too_few_outcomes(history)} Add more with `cuedrop outcomes`."
    if not history.settings.fixed_rows and (room := supply.room_in_rows()) < missing:
        more = ceil((missing - room) / supply.answers_a_row())
        yield (
            f"It needs at least {_some(more, 'more row', 'more rows')}: those that are left can "
            f"take only {room:,} of the missing answers. {_ADD_ROWS}"
        )
    elif missing > 0:
        team = {str(history[query].annotator) for query in history.trial.counted}
        yield from _needs_of_team(supply, team.difference(gone), is_new=not team)


def _needs_of_team(supply: "_Supply", team: Collection[str], *, is_new: bool) -> Iterator[str]:
    history, plan, missing = supply.history, supply.plan, supply.history.trial.missing
    offers = [supply.offer_of(person) for person in team]
    # Where everyone works in every arm, there is one gap to fill, and not one for each arm.
    gaps = history.places.room() if plan.design == "people" else [missing]
    room = sum(gaps)
    for offer in offers:
        place = offer.arm if plan.design == "people" else 0
        gaps[place] -= min(gaps[place], offer.answers)
    if (short := missing - (room - sum(gaps))) <= 0:
        return
    fresh = [supply.offer_in(arm, _NEWCOMER).answers for arm in range(len(plan.arms))]
    offered = zip(gaps, fresh if plan.design == "people" else [max(fresh)], strict=True)
    parts = [min(each, left) for gap, each in offered if each for left in range(gap, 0, -each)]
    if sum(parts) < short:
        yield "No row is left for the missing answers, even if new people come. " + (
            "The fixed rows cannot change, so it cannot finish."
            if history.settings.fixed_rows
            else f"It needs more rows. {_ADD_ROWS}"
        )
        return
    totals = accumulate(sorted(parts, reverse=True))
    people = 1 + sum(total < short for total in totals)
    if is_new:
        if people > 1:
            yield f"It needs answers from at least {people:,} people: each can give {max(parts):,}."
        return
    limits = {offer.limit for offer in offers}
    ways = [f"answers from at least {_some(people, 'more person', 'more people')}"]
    ways += ["a higher --budget"] * ("budget" in limits)
    ways += ["more rows from `cuedrop add`"] * ("pool" in limits)
    yield (
        f"It needs {', or '.join(ways)}: those who have answered so far can give "
        f"{f'only {missing - short:,}' if short < missing else 'none'} of the missing answers."
    )


@dataclass(frozen=True)
class _Offer:
    """The most answers that a person can still give, and what keeps them from giving more."""

    arm: int
    answers: int
    limit: str


@dataclass(frozen=True)
class _Supply:
    plan: Plan
    history: ProjectHistory
    rows: int

    @cached_property
    def due(self) -> DueRows:
        return DueRows(self.history)

    @cached_property
    def askable(self) -> set[int]:
        history, fixed = self.history, self.history.settings.fixed_rows
        if fixed:
            return set(filter(history.may_learn_from, fixed))
        imported = (answer.row for answer in history.answers() if answer.origin != "direct")
        return set(range(self.rows)).difference(history.outcomes.known(), history.barred, imported)

    def answers_a_row(self) -> float:
        """Each arm may choose a row once, and others then repeat it, up to the overlap."""
        settings = self.history.settings
        repeats = settings.second_opinion * (max(settings.overlap, 2) - 1)
        if settings.overlap == 1:
            return len(self.plan.arms) + repeats
        return min(settings.overlap, len(self.plan.arms) + repeats) if repeats else settings.overlap

    def room_in_rows(self) -> int:
        given = sum(answer.row in self.askable for answer in self.history.answers())
        return max(0, int(len(self.askable) * self.answers_a_row()) - given)

    def offer_of(self, person: str) -> _Offer:
        arm = self.history.places.arm_for(person)
        return _Offer(0, 0, "part") if arm is None else self.offer_in(arm, person)

    def offer_in(self, arm: int, person: str) -> _Offer:
        history, settings = self.history, self.history.settings
        had = {r.row for s in ("answered", "skipped") for r in history.people.queries(person, s)}
        given = sum(record.id in history.trial.counted for record in history.answers_of(person))
        limits = {}
        if self.plan.design == "people":
            limits["part"] = self.plan.most_a_person - given
        rows = len(self.askable) - len(had & self.askable) if self._has_a_row(arm, person) else 0
        limits["list" if settings.fixed_rows else "pool"] = rows
        if settings.budget is not None:
            left = max(0, settings.budget - progress_of(history, person).answered)
            limits["budget"] = left if given else min(left, history.budget_in_trial or 0)
        limit = min(limits, key=limits.__getitem__)
        return _Offer(arm, limits[limit], limit)

    def _has_a_row(self, arm: int, person: str) -> bool:
        """Only an answer moves a person on, so one whose arm has no row for them is stuck."""
        history, due = self.history, self.due
        if history.people.queries(person, "pending"):
            return True
        try:
            if due.next_for(person, seen_elsewhere(history, person, arm)) is not None:
                return True
        except DoneError:
            return False
        return bool(open_rows(history, self.rows, person, arm, due.full()).any())


def _a_round(plan: Plan) -> str:
    if plan.design == "people":
        return "Each person must be able to answer in the trial"
    return (
        f"Each person works in every arm, which takes {plan.fewest_a_person} answers "
        f"({plan.block} in each)"
    )


def _some(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
