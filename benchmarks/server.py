"""`cuedrop label` as a process on loopback, with simulated annotators who answer over HTTP.

    python benchmarks/server.py [latency] [crowd] [reopen] [months] [team] [add] [kill]
    python benchmarks/server.py job --table FILE

`job` needs --table: a CSV file of about 30,000 rows whose last column is a two-class target.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import polars as pl
from printing import duration

from cuedrop import Project, write_table
from cuedrop.projects import Reply
from cuedrop.projects.exchange.shared_queue import SharedQueue
from cuedrop.simulation import Arm, load_problem
from cuedrop.simulation.annotators import ANNOTATORS
from cuedrop.simulation.running.repeat import Plan, set_up
from cuedrop.threads import one_thread

CLASSES = ["no", "yes"]
TEAM = ["a", "b", "c"]


def first_shown(shown: Any) -> str:
    return CLASSES[next(iter(shown.values())) > 0]


class Person:
    def __init__(self, link: str, decide: Callable[[Any], str] = first_shown) -> None:
        address, token = link.split("/?token=")
        headers = {"Authorization": f"Bearer {token}"}
        self.http = httpx.Client(base_url=address, headers=headers, timeout=60, trust_env=False)
        self.decide, self.query = decide, self.post("ask")
        self.acknowledged: dict[int, str] = {}

    def post(self, route: str, **body: object) -> Any:
        return self.http.post(f"/api/{route}", json=body).raise_for_status().json()

    def answer(self) -> float:
        """Answer, and get the next row. Gives the seconds that both took."""
        number, label, start = self.query["id"], self.decide(self.query["shown"]), time.monotonic()
        self.post("tell", id=number, label=label)
        self.acknowledged[number] = label
        self.query = self.post("ask")
        return time.monotonic() - start


@contextmanager
def serving(*arguments: object) -> Iterator[tuple[subprocess.Popen[str], Person]]:
    """Give the server, and its owner holding a first row."""
    command = [sys.executable, "-m", "cuedrop", "label", *arguments, "--no-browser", "--port", 0]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, Person(next(line.strip() for line in process.stdout if "token=" in line))
        finally:
            process.kill()


def invite(owner: Person, names: list[str], *decide: Callable[[Any], str]) -> list[Person]:
    return [Person(owner.post("owner/invite", name=name)["link"], *decide) for name in names]


def project_with(folder: Path, rows: int, answers: int) -> Path:
    """Earlier answers come through a shared queue, which asks in batches and so takes less time."""
    table = np.random.default_rng(0).normal(size=(rows, 20)).round(3)
    with Project.create(folder / f"{rows}-{answers}.cuedrop", table, CLASSES) as project:
        queue = SharedQueue(project.workspace, "earlier")
        for _ in range(answers // 100):
            cards = queue.fill(100).items()
            queue.settle({key: [Reply("1", "a", first_shown(card.shown))] for key, card in cards})
        assert project.summary().answers == answers
        return project.path


def spread(times: list[float]) -> str:
    return "median {}, p95 {}".format(*map(duration, np.percentile(times, [50, 95])))


def job(folder: Path, table: Path) -> None:
    """Three take-the-best officers give 300 answers each, beside a simulation of 900."""
    problem, settings = load_problem(table), Plan(queries=900, every=900, seed=0)
    for number in range(3):
        repeat = set_up(problem, ANNOTATORS["take-the-best"], settings, number)
        data, classes = folder / f"pool-{number}.csv", problem.classes
        write_table(repeat.pool, data)
        start = time.monotonic()
        with serving(data, "--classes", ",".join(classes), "--seed", number) as (_, owner):
            first_row = time.monotonic() - start
            team = invite(owner, TEAM, lambda shown, r=repeat, c=classes: c[r.answer(shown, 0)])
            for person in team * 300:
                person.answer()
        with Project.open(data.with_suffix(".cuedrop")) as project:
            right = project.predict(repeat.test) == np.array(classes)[repeat.test_labels]
        default, plain = (repeat.run(Arm(hiding=h)).scores[0, -1] for h in ("adaptive", "none"))
        print(
            f"job, {len(repeat.pool):,} rows: first row after {duration(first_row)}; accuracy "
            f"{100 * right.mean():.1f} over HTTP, {default:.1f} simulated, {plain:.1f} unhidden"
        )


def latency(folder: Path) -> None:
    for rows in (30_000, 1_000_000):
        with serving(project_with(folder, rows, 0)) as (_, owner):
            times = [person.answer() for person in invite(owner, TEAM) * 300]
        print(f"answer to next row, {rows:,} rows, 900 answers: {spread(times)}")


def crowd(folder: Path) -> None:
    path = project_with(folder, 30_000, 100)
    with serving(path) as (_, owner), ThreadPoolExecutor(20) as threads:
        people = invite(owner, [f"person {number}" for number in range(20)])
        times = list(threads.map(lambda person: [person.answer() for _ in range(50)], people))
    with Project.open(path) as project:
        rows = project.labels()["row"][100:]
    print(
        f"20 annotators without a pause: no error, {len(rows):,} answers on "
        f"{rows.n_unique():,} rows; {spread(times)}"
    )


def reopen(folder: Path) -> None:
    path = project_with(folder, 30_000, 10_000)
    start = time.monotonic()
    with serving(path) as (_, owner):
        print(f"10,000 answers: first row {duration(time.monotonic() - start)} after the command")
        print(f"10,000 answers: {spread([owner.answer() for _ in range(200)])}")


def months(folder: Path) -> None:
    """The owner's dashboard asks for its figures without a pause, which no real page does."""

    def watch(owner: Person, stop: threading.Event) -> list[float]:
        times = []
        while not stop.is_set():
            start = time.monotonic()
            for route in ("summary", "insights"):
                owner.http.get(f"/api/owner/{route}", timeout=600).raise_for_status()
            times.append(time.monotonic() - start)
        return times

    for answers in (1_000, 20_000):
        path = project_with(folder, 30_000, answers)
        with Project.open(path) as project:
            known = project.draw_lookups(400)
            truth = np.array(CLASSES)[(known["x0"].cast(float) > 0).to_numpy() * 1].tolist()
            project.add_outcomes({"row": known["row"], "truth": truth}, label="truth")
        for model in ("annotator-aware", "boosting"):
            stop = threading.Event()
            with serving(path, "--model", model) as (_, owner), ThreadPoolExecutor(1) as threads:
                team, watching = invite(owner, TEAM), threads.submit(watch, owner, stop)
                times = [time.sleep(0.03) or person.answer() for person in team * 130]
                stop.set()
                refreshes = watching.result()
            print(
                f"{answers:,} answers, {model}, dashboard open: {spread(times)}; its figures took "
                f"{duration(refreshes[0])} at first, then a median of "
                f"{duration(np.median(refreshes[1:] or refreshes))}"
            )


def large_team(folder: Path) -> None:
    with Project.open(project_with(folder, 30_000, 0)) as project:
        for name in [f"person {number}" for number in range(50)] * 20:
            card = project.ask(annotator=name)
            project.tell(card, first_shown(card.shown), annotator=name)
    with Project.open(project.path) as project, one_thread():  # As the server works.
        start = time.process_time()
        project.summary(), project.insights()
        took = duration(time.process_time() - start)
    print(f"1,000 answers by 50 people: the dashboard's first figures took {took} of CPU")


def add(folder: Path) -> None:
    values = np.random.default_rng(0).normal(size=(1_100_000, 20)).round(3)
    rows = pl.DataFrame(values).with_row_index("ref")
    Project.create(folder / "big.cuedrop", rows.head(1_000_000), CLASSES, id_column="ref").close()
    rows.tail(100_000).write_csv(folder / "new.csv")
    command = [sys.executable, "-m", "cuedrop", "add", folder / "big.cuedrop", folder / "new.csv"]
    with serving(folder / "big.cuedrop") as (_, owner):
        start = time.monotonic()
        subprocess.run(command, check=True, capture_output=True)
        took = time.monotonic() - start
        print(
            f"100,000 rows onto a million, while served: {duration(took)}; "
            f"the next answer then took {duration(owner.answer())}"
        )


def kill(folder: Path) -> None:
    def work(person: Person) -> None:
        with suppress(httpx.TransportError):
            while True:
                person.answer()

    path, acknowledged = project_with(folder, 30_000, 200), {}
    for number in range(100):
        with serving(path) as (process, owner), ThreadPoolExecutor(3) as threads:
            team = invite(owner, TEAM)
            threading.Timer(random.Random(number).uniform(0.02, 0.3), process.kill).start()
            list(threads.map(work, team))
        for person in team:
            acknowledged |= person.acknowledged
    with Project.open(path) as project:
        labels = project.labels()
    kept = dict(labels["query_id", "label"].rows())
    lost = sum(kept.get(number) != label for number, label in acknowledged.items())
    twice = len(labels) - labels["row"].n_unique()
    print(f"100 kills: {len(acknowledged):,} acknowledged answers, {lost} lost, {twice} duplicated")


def main() -> None:
    parts = {"latency": latency, "crowd": crowd, "reopen": reopen}
    parts |= {"months": months, "team": large_team, "add": add, "kill": kill}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--table", type=Path)
    options = parser.parse_args()
    if options.table:
        parts["job"] = lambda folder: job(folder, options.table)
    if unknown := set(options.parts) - set(parts):
        parser.error(f"Cannot run {min(unknown)}. Choose from {', '.join(parts)}.")
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
