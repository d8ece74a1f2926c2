"""How many answers a trial's rows and people can still give. Each count is the most possible."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from cuedrop.projects.errors import DoneError
from cuedrop.projects.labelling.due_rows import DueRows
from cuedrop.projects.labelling.progress import progress_of
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.trials import Plan
from cuedrop.trials.assignment import open_rows, seen_elsewhere

_NEWCOMER = ""  # Nobody has this name.


@dataclass(frozen=True)
class _Offer:
    """The most answers that a person can still give, and what keeps them from giving more."""

    arm: int
    answers: int
    limit: str


@dataclass(frozen=True)
class Shortfall:
    """The missing answers that a team cannot give."""

    answers: int
    limits: set[str]
    """What holds its people back: their `part`, their `budget`, the `pool` or the fixed `list`."""
    shares: list[int]
    """What each newcomer could then give, the most first."""

    @property
    def newcomers(self) -> int | None:
        """How many would make it up, if any number could."""
        totals = enumerate(accumulate(self.shares), 1)
        return next((people for people, total in totals if total >= self.answers), None)


@dataclass(frozen=True)
class Supply:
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

    def shortfall_of(self, team: Collection[str]) -> Shortfall | None:
        offers, missing = [self._offer_of(person) for person in team], self.history.trial.missing
        if is_by_arm := self.plan.design == "people":
            gaps = self.history.places.room()
            offered = [sum(o.answers for o in offers if o.arm == arm) for arm in range(len(gaps))]
        else:  # Everyone works in every arm, so there is one gap to fill.
            gaps, offered = [missing], [sum(o.answers for o in offers)]
        if (short := missing - sum(map(min, gaps, offered))) <= 0:
            return None
        fresh = [self._offer_in(arm, _NEWCOMER).answers for arm in range(len(self.plan.arms))]
        fresh = fresh if is_by_arm else [max(fresh)]
        shares = [
            min(each, left)
            for gap, given, each in zip(gaps, offered, fresh, strict=True)
            if each
            for left in range(gap - given, 0, -each)
        ]
        return Shortfall(short, {offer.limit for offer in offers}, sorted(shares, reverse=True))

    def _offer_of(self, person: str) -> _Offer:
        arm = self.history.places.arm_for(person)
        return _Offer(0, 0, "part") if arm is None else self._offer_in(arm, person)

    def _offer_in(self, arm: int, person: str) -> _Offer:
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
