"""How well people agree on the rows that they share."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from cuedrop.learning import Record


@dataclass(frozen=True)
class Opinion:
    annotator: str
    label: str
    hidden: tuple[str, ...]


@dataclass(frozen=True)
class Agreement:
    """Counts of pairs of answers to one row. People who saw different things may well differ."""

    rows: int
    pairs: int
    agreed: int
    same_mask_pairs: int
    same_mask_agreed: int
    kappa: float | None
    disputed: int


def opinions_by_row(answers: Sequence[Record]) -> dict[int, tuple[Opinion, ...]]:
    """`answers` come in the order given. Of one person's answers to a row, the last counts."""
    by_row: defaultdict[int, dict[str, Record]] = defaultdict(dict)
    for record in reversed(answers):
        by_row[record.row].setdefault(str(record.annotator), record)
    return {
        row: tuple(Opinion(name, str(one.label), one.hidden) for name, one in sorted(who.items()))
        for row, who in by_row.items()
    }


def shared_rows(answers: Sequence[Record]) -> dict[int, tuple[Opinion, ...]]:
    """The rows that several people have answered, the latest first."""
    counts = Counter(record.row for record in answers)
    repeated = opinions_by_row([record for record in answers if counts[record.row] > 1])
    return {row: opinions for row, opinions in repeated.items() if len(opinions) > 1}


def disputed_rows(shared: Mapping[int, Sequence[Opinion]]) -> list[int]:
    return [row for row, opinions in shared.items() if len({one.label for one in opinions}) > 1]


def measure_agreement(answers: Sequence[Record]) -> Agreement:
    shared = shared_rows(answers)
    pairs = [pair for opinions in shared.values() for pair in combinations(opinions, 2)]
    same_mask = [(a, b) for a, b in pairs if a.hidden == b.hidden]
    return Agreement(
        rows=len(shared),
        pairs=len(pairs),
        agreed=_agreed(pairs),
        same_mask_pairs=len(same_mask),
        same_mask_agreed=_agreed(same_mask),
        kappa=_kappa(pairs),
        disputed=len(disputed_rows(shared)),
    )


def _agreed(pairs: Sequence[tuple[Opinion, Opinion]]) -> int:
    return sum(a.label == b.label for a, b in pairs)


def _kappa(pairs: Sequence[tuple[Opinion, Opinion]]) -> float | None:
    """Fleiss' kappa over the pairs: Cohen's would need the same two people on every row."""
    counts = Counter(opinion.label for pair in pairs for opinion in pair)
    if len(counts) < 2:
        return None
    chance = sum((count / counts.total()) ** 2 for count in counts.values())
    return (_agreed(pairs) / len(pairs) - chance) / (1 - chance)
