"""How well people agree on the rows that they share."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from cuedrop.learning import Record
from cuedrop.projects.state import Setup

_LISTED = 50


@dataclass(frozen=True)
class Opinion:
    annotator: str
    label: str
    hidden: tuple[str, ...]


@dataclass(frozen=True)
class SharedRow:
    row: int
    key: str | None
    masks_differ: bool
    opinions: tuple[Opinion, ...]


@dataclass(frozen=True)
class Agreement:
    """Counts of pairs of answers to one row. People who saw different things may well differ."""

    rows: int
    pairs: int
    agreed: int
    same_mask_pairs: int
    same_mask_agreed: int
    kappa: float | None
    disagreements: tuple[SharedRow, ...]


def measure_agreement(answers: Sequence[Record], setup: Setup) -> Agreement:
    """`answers` come in the order given. Of one person's answers to a row, the last counts."""
    by_row: defaultdict[int, dict[str, Record]] = defaultdict(dict)
    for record in reversed(answers):
        by_row[record.row].setdefault(str(record.annotator), record)
    shared = {
        row: tuple(
            Opinion(name, str(record.label), record.hidden)
            for name, record in sorted(people.items())
        )
        for row, people in by_row.items()
        if len(people) > 1
    }
    pairs = [pair for opinions in shared.values() for pair in combinations(opinions, 2)]
    same_mask = [(a, b) for a, b in pairs if a.hidden == b.hidden]
    disputed = [row for row, opinions in shared.items() if len({o.label for o in opinions}) > 1]
    return Agreement(
        rows=len(shared),
        pairs=len(pairs),
        agreed=_agreed(pairs),
        same_mask_pairs=len(same_mask),
        same_mask_agreed=_agreed(same_mask),
        kappa=_kappa(pairs),
        disagreements=tuple(
            SharedRow(row, setup.key(row), _masks_differ(shared[row]), shared[row])
            for row in disputed[:_LISTED]
        ),
    )


def _agreed(pairs: Sequence[tuple[Opinion, Opinion]]) -> int:
    return sum(a.label == b.label for a, b in pairs)


def _masks_differ(opinions: Sequence[Opinion]) -> bool:
    return len({opinion.hidden for opinion in opinions}) > 1


def _kappa(pairs: Sequence[tuple[Opinion, Opinion]]) -> float | None:
    """Fleiss' kappa over the pairs: Cohen's would need the same two people on every row."""
    counts = Counter(opinion.label for pair in pairs for opinion in pair)
    if len(counts) < 2:
        return None
    chance = sum((count / counts.total()) ** 2 for count in counts.values())
    return (_agreed(pairs) / len(pairs) - chance) / (1 - chance)
