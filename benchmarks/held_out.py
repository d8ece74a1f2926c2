"""Is the held-out accuracy that on fresh rows, however the outcomes arrive?

    python benchmarks/held_out.py [REPEATS]

A simulated annotator who is always right answers about the rows that the project picks.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import polars as pl

from cuedrop import Project
from cuedrop.evaluation.intervals import estimate_mean
from cuedrop.tables import TableWarning

ROWS, FRESH, VISITS, CLASSES = 600, 10_000, 4, ["no", "yes"]


class Study:
    """With `visits`, each patient has so many similar rows, and luck of their own."""

    def __init__(self, path: Path, seed: int, visits: int, is_grouped: bool) -> None:
        self.rng = rng = np.random.default_rng(seed)
        patient = np.arange(count := 2 * ROWS + FRESH) // visits
        x = rng.normal(size=(count, 8))[patient] + 0.1 * rng.normal(size=(count, 8))
        score = x[:, 0] + 0.5 * x[:, 1] + 0.4 * rng.normal(size=count)[patient]
        self.truth = np.where(score > 0, "yes", "no")
        self.table = pl.DataFrame(x.round(3)).with_columns(patient=patient)
        roles = {"group_column": "patient"} if is_grouped else {"exclude": ["patient"]}
        self.project = Project.create(
            path, self.table[:ROWS], CLASSES, hiding="none", seed=seed, **roles
        )
        self.asked: list[int] = []

    def ask(self, count: int) -> None:
        for _ in range(count):
            card = self.project.ask()
            self.asked.append(self.project.tell(card, self.truth[card.row]).row)

    def tell(self, rows: Iterable[int]) -> None:
        told = list(rows)
        self.project.add_outcomes({"row": told, "y": self.truth[told]}, label="y")

    def sample(self, count: int) -> None:
        self.tell(self.rng.permutation(ROWS)[:count])

    def draw(self, count: int) -> None:
        self.tell(self.project.draw_lookups(count)["row"])

    def suggest(self, count: int) -> None:
        self.tell(self.project.suggest_lookups(count)["row"])

    def add_rows(self, size: int = ROWS) -> None:
        for part in self.table[ROWS : 2 * ROWS].iter_slices(size):
            self.project.add_rows(part)

    def measure(self) -> tuple[float, float, bool]:
        """The held-out rows, the score's error in points, and whether its interval covers."""
        found, fresh = self.project.insights().evaluation, slice(2 * ROWS, None)
        assert found is not None
        shown = found.scores["accuracy"]
        assert shown is not None
        real = float(np.mean(self.project.predict(self.table[fresh]) == self.truth[fresh]))
        return found.rows, 100 * (shown.value - real), (shown.low or 0) <= real <= (shown.high or 0)


Way = Callable[[Study], object]


def every_row(study: Study) -> object:
    return study.ask(150), study.tell(range(ROWS))


WAYS: dict[str, Way] = {
    "every row": every_row,
    "a random third": lambda s: (s.ask(150), s.sample(200)),
    "the asked rows, then 100 drawn": lambda s: (s.ask(150), s.tell(s.asked), s.draw(100)),
    "the asked rows, then a random third": lambda s: (s.ask(150), s.tell(s.asked), s.sample(200)),
    "a random third early on, then the asked rows": lambda s: (
        s.ask(30),
        s.sample(200),
        s.ask(120),
        s.tell(s.asked),
    ),
    "50 suggested, then 100 drawn": lambda s: (s.ask(150), s.suggest(50), s.draw(100)),
    "rows added by tens: the asked, then 100 drawn": lambda s: (
        s.add_rows(10),
        s.ask(150),
        s.tell(s.asked),
        s.draw(100),
    ),
    "the first of two batches of rows": lambda s: (
        s.ask(120),
        s.add_rows(),
        s.ask(30),
        s.tell(range(ROWS)),
    ),
}


def report(name: str, way: Way, repeats: int, visits: int = 1, is_grouped: bool = False) -> None:
    results = []
    for seed in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            study = Study(Path(folder, "study.cuedrop"), seed, visits, is_grouped)
            with study.project:
                way(study)
                results.append(study.measure())
    rows, errors, covered = np.array(results).T
    print(
        f"| {name} | {rows.mean():.0f} | {estimate_mean(errors)} | {covered.mean():.0%} |",
        flush=True,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", TableWarning)  # Added rows now and then differ by chance.
    repeats = int(sys.argv[1]) if sys.argv[1:] else 40
    print("| Outcomes come for | Held out | Held-out minus real accuracy | Interval covers |")
    print("|---|---|---|---|")
    for name, way in WAYS.items():
        report(name, way, repeats)
    report("every row, four a patient, with `--group`", every_row, repeats, VISITS, True)
    report("every row, four a patient, without it", every_row, repeats, VISITS)
