"""Which outcomes the model is taught, and which are held out to score it on.

Each case draws a lot, and the lowest lots can be held out. The rows that the project picked are
harder than those it passed over, so both kinds are held out in their true proportion. All other
outcomes are taught.
"""

from collections.abc import Hashable, Mapping

import numpy as np
from scipy.special import pdtr

from cuedrop.learning.arrays import Flags, Floats, Indices
from cuedrop.learning.randomness import Purpose, keyed_rng
from cuedrop.projects.record.history import ProjectHistory
from cuedrop.projects.record.journal import ProjectJournal
from cuedrop.projects.setup import Setup
from cuedrop.tables.likeness import UNLIKELY

HALF = 0.5  # What may be held out where `holdout` would leave nothing to score on, or to learn.
_FEWEST_TO_TELL = 20
_NEVER = np.inf


def first_split(setup: Setup, known: Mapping[int, str]) -> dict[str, dict[int, Hashable]]:
    """A new project's truth column: the same share of each class's cases is held out."""
    rng, settings = np.random.default_rng(setup.settings.seed), setup.settings
    case_of = dict(zip(known, setup.cases[list(known)].tolist(), strict=True)) if known else {}
    classes = {case_of[row]: label for row, label in sorted(known.items(), reverse=True)}
    held: set[int] = set()
    for name in settings.classes:
        cases = rng.permutation(sorted(case for case in classes if classes[case] == name))
        held.update(cases[: round(settings.holdout * len(cases))].tolist())
    return {
        "taught": {row: label for row, label in known.items() if case_of[row] not in held},
        "held_out": {row: label for row, label in known.items() if case_of[row] in held},
    }


def draw_lots(setup: Setup, history: ProjectHistory) -> Floats:
    """Each row's lot, from 0 to 1. The first split's cases have theirs on the side they fell."""
    cases, share, first = setup.cases, setup.settings.holdout, history.first_split
    drawn = keyed_rng(setup.settings.seed, Purpose.HOLDOUT).random(len(cases))
    lots, taught, held = drawn.copy(), cases[list(first.taught)], cases[list(first.held_out)]
    lots[taught] = share + (1 - share) * drawn[taught]
    lots[held] = share * drawn[held]
    return lots[cases]


def settle(journal: ProjectJournal, setup: Setup) -> None:
    """Work out each outcome's side from the batches that stand, and log what has changed."""
    history = journal.history
    labels, known_at = history.standing_outcomes()
    held, related, spared = set[int](), set[int](), set[int]()
    if labels:
        came, picked = (
            _by_row(at, len(setup.table)) for at in (known_at, history.lookups.picked_at)
        )
        picked[picked > came] = _NEVER
        is_held = _held_out(setup, history, came, picked)
        if history.trial.is_running:  # Its arms keep their answers, and learn from no more.
            spared = _rows(picked < _NEVER) - history.lookups.suggested
            is_held[list(spared)] = False
        held, related = _rows(is_held), _rows(np.isin(setup.cases, setup.cases[is_held]) & ~is_held)

    def side_of(row: int) -> str:
        teaches = setup.settings.holdout < 1 or row in history.lookups.suggested
        is_free = teaches and row not in related and row not in spared
        return "held_out" if row in held else "taught" if is_free else "set_aside"

    sides = history.outcomes.sides
    changes: dict[str, dict[int, Hashable]] = {side: {} for side in sides}
    for row, label in labels.items():
        if sides[side := side_of(row)].get(row) != label:
            changes[side][row] = label
    if related != history.related:  # First, since the outcomes may be all that a trial waits for.
        journal.set_related(related)
    if (unknown := history.outcomes.known().keys() - labels) or any(changes.values()):
        journal.set_outcomes(unknown, **changes)


def _held_out(setup: Setup, history: ProjectHistory, came: Floats, picked: Floats) -> Flags:
    """`came` and `picked` say when each row's outcome came, and when it was picked before that."""
    share, lots, count = setup.settings.holdout, draw_lots(setup, history), len(came)
    listed = history.lookups
    lots[[*listed.suggested, *history.batches.withdrawn_rows]] = _NEVER
    is_drawn = np.isin(np.arange(count), list(listed.drawn)) & (lots < max(share, HALF))
    is_low, is_picked = (lots < share) | is_drawn, picked < _NEVER
    bar = max(share, np.nextafter(lots[is_drawn].max(initial=-1), 1))
    is_held = np.zeros(count, bool)
    for rows in _generations(history, (lots < bar) & ~is_picked):
        rows = rows[lots[rows] < bar]
        is_held[rows] = _in_proportion(came[rows], picked[rows], is_low[rows], lots[rows] / bar)
    # A drawn list that was worked through is a fair sample as it stands.
    is_held |= is_drawn & (lots < lots[came == _NEVER].min(initial=_NEVER))
    if share == 1 and is_held[is_picked].sum() > HALF * is_picked.sum():
        is_held &= (lots < HALF) | (came < picked.min())
    return np.asarray(is_held)


def _generations(history: ProjectHistory, is_passed_over: Flags) -> list[Indices]:
    """Rows that came later have had less time to be picked, and to get an outcome.

    So each batch is judged by itself, or with the next ones if it has too few rows to tell.
    """
    so_far, count, cuts = np.append(0, is_passed_over.cumsum()), len(is_passed_over), [0]
    for start in (count - np.cumsum(history.added_batches[::-1], dtype=int))[::-1].tolist():
        if min(so_far[start] - so_far[cuts[-1]], so_far[-1] - so_far[start]) >= _FEWEST_TO_TELL:
            cuts.append(start)
    return np.split(np.arange(count), cuts[1:])


def _in_proportion(came: Floats, picked: Floats, is_low: Flags, lots: Floats) -> Flags:
    """Of the kind that has too many outcomes, those with the highest lots are given up."""
    is_known, is_picked = came < _NEVER, picked < _NEVER
    is_held, chances = is_known & is_low & ~is_picked, _coverage(came, picked, is_low)
    due, found = chances.sum(), np.count_nonzero(is_known & is_picked)
    if pdtr(found, due) < UNLIKELY:  # So few that the picked rows must have been avoided.
        chances *= found / due
        is_held &= (came < picked.min()) | (lots < found / due)
    for chance in np.unique(chances[is_picked]):
        alike = is_picked & (chances == chance)
        known = np.flatnonzero(alike & is_known)
        is_held[known[lots[known].argsort(stable=True)[: round(chance * alike.sum())]]] = True
    return np.asarray(is_held)


def _coverage(came: Floats, picked: Floats, is_low: Flags) -> Floats:
    """For each picked row, the chance that it would be held out by now, had it been passed over.

    This is Kaplan and Meier's estimate: a row waits until its outcome comes, or it is picked.
    """
    times = np.unique(came[came < _NEVER])
    left = np.sort(np.minimum(came, picked))
    waiting = len(left) - left.searchsorted(times)
    is_fair = (came < _NEVER) & (picked == _NEVER)

    def share_at_each_time(rows: Flags) -> Floats:
        counts = np.bincount(times.searchsorted(came[rows]), minlength=len(times))
        return np.where(waiting, counts / waiting.clip(1), 1)

    known, held = share_at_each_time(is_fair), share_at_each_time(is_fair & is_low)
    from_then_on = np.zeros(len(times) + 1)
    for time in reversed(range(len(times))):
        from_then_on[time] = held[time] + (1 - known[time]) * from_then_on[time + 1]
    return np.asarray(from_then_on[times.searchsorted(picked)])


def _by_row(positions: Mapping[int, int], count: int) -> Floats:
    times = np.full(count, _NEVER)
    times[list(positions)] = list(positions.values())
    return times


def _rows(flags: Flags) -> set[int]:
    rows: Indices = np.flatnonzero(flags)
    return set(rows.tolist())
