"""How quickly a project answers and reopens, below HTTP, with simulated annotators.

A round is `tell` and then `ask`: two synced commits, a refit and a pass over the pool.
"""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np

from cuedrop import Project

COLUMNS = 20
CLASSES = ["no", "yes"]
PEOPLE = ["a", "b", "c"]
REOPEN = "import sys; from cuedrop import Project; Project.open(sys.argv[1]).ask(annotator='new')"


def create(folder: Path, rows: int) -> Project:
    table = np.random.default_rng(0).normal(size=(rows, COLUMNS)).round(3)
    return Project.create(folder / f"{rows}.cuedrop", table, CLASSES, second_opinion=0.1)


def rounds(project: Project, count: int) -> list[float]:
    """Each annotator follows the first attribute shown. Gives each round's milliseconds."""
    cards = {name: project.ask(annotator=name) for name in PEOPLE}
    times = []
    for turn in range(count):
        name = PEOPLE[turn % len(PEOPLE)]
        label = CLASSES[float(next(iter(cards[name].display.values()))) > 0]
        start = time.perf_counter()
        project.tell(cards[name], label, annotator=name)
        cards[name] = project.ask(annotator=name)
        times.append(1000 * (time.perf_counter() - start))
    return times


@contextmanager
def dashboard(project: Project) -> Iterator[None]:
    """The worst case: the owner's numbers are worked out again and again without a pause."""
    stop = threading.Event()

    def refresh() -> None:
        while not stop.is_set():
            project.summary()
            project.insights()

    thread = threading.Thread(target=refresh)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def report(project: Project, count: int) -> None:
    answers = project.summary().answers
    cells = [f"{len(project.table):,}", f"{answers:,}"]
    for beside in (nullcontext(), dashboard(project)):
        with beside:
            median, p95 = np.percentile(rounds(project, count), [50, 95])
        cells.append(f"{median:.0f} / {p95:.0f} ms")
    project.close()
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", REOPEN, project.path], check=True)
    print("|", " | ".join([*cells, f"{time.perf_counter() - start:.1f} s"]), "|", flush=True)


def add_answers(project: Project, count: int) -> None:
    """Ask in bulk through a shared queue, which logs what single rounds would in far less time."""
    from cuedrop.projects import Reply

    for name in PEOPLE:
        queue = project.shared_queue(name)
        for done in range(0, count // len(PEOPLE) + 1, 100):
            cards = queue.fill(min(100, count // len(PEOPLE) + 1 - done))
            first = {key: float(next(iter(c.display.values()))) for key, c in cards.items()}
            queue.settle({key: [Reply(name, name, CLASSES[x > 0])] for key, x in first.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of every size")
    scale = 10 if parser.parse_args().quick else 1
    print("| rows | answers | round: median / p95 | with a busy dashboard | start to first row |")
    print("|---|---|---|---|---|")
    for rows, answers in [(30_000, 900), (30_000, 10_000), (1_000_000, 900)]:
        with tempfile.TemporaryDirectory() as folder:
            project = create(Path(folder), rows // scale)
            add_answers(project, answers // scale)
            report(project, 200 // scale)


if __name__ == "__main__":
    main()
