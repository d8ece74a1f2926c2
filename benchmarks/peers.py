"""cuedrop, modAL and scikit-activeml side by side: one process, one thread, the same data.

All do entropy sampling with logistic regression, hide nothing and refit after each answer. The
loops are timed whole, set-up included. The last columns are cuedrop with its default hiding and
model, and a simulated one-cue annotator, who makes it work hardest.

    python benchmarks/peers.py
"""

import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import modAL.models.learners
import numpy as np
from modAL.uncertainty import entropy_sampling
from printing import duration, print_table
from scipy.special import ndtr
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_X_y
from threadpoolctl import threadpool_limits

from cuedrop import Learner, Query

QUERIES = 350
TRIES = 3


def _check_X_y(*arrays: Any, force_all_finite: bool = True, **options: Any) -> Any:  # noqa: N802
    """modAL 0.4.2.1 uses a keyword that scikit-learn has renamed."""
    return check_X_y(*arrays, ensure_all_finite=force_all_finite, **options)


modAL.models.learners.check_X_y = _check_X_y


def make_data(rows: int, columns: int, classes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """Standardised normal attributes, and labels from a noisy linear rule."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    X -= X.mean(axis=0)
    X /= X.std(axis=0)
    logits = X @ rng.normal(size=(columns, classes)) / np.sqrt(2)
    y = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


class Modal:
    """Labelled rows stay in the pool and are passed over, which spares modAL a copy a query."""

    def __init__(self, X: np.ndarray, y: np.ndarray, known: int) -> None:
        self.X, self.y, self.done = X, y, set(range(known))
        self.learner = modAL.models.ActiveLearner(
            LogisticRegression(), entropy_sampling, X_training=X[:known], y_training=y[:known]
        )

    def batch(self, count: int) -> list[int]:
        rows, entropies = entropy_sampling(self.learner, self.X, count + len(self.done))
        return [row for row in rows[np.argsort(-entropies)] if row not in self.done][:count]

    def step(self) -> None:
        rows = self.batch(1)
        self.done.update(rows)
        self.learner.teach(self.X[rows], self.y[rows])


class ActiveML:
    def __init__(self, X: np.ndarray, y: np.ndarray, known: int) -> None:
        self.X, self.y, self.known = X, y, np.where(np.arange(len(y)) < known, y, np.nan)
        self.classifier = SklearnClassifier(LogisticRegression(), classes=np.unique(y))
        self.strategy = UncertaintySampling("entropy", random_state=0)

    def batch(self, count: int) -> np.ndarray:
        return self.strategy.query(self.X, self.known, self.classifier, batch_size=count)

    def step(self) -> None:
        rows = self.batch(1)
        self.known[rows] = self.y[rows]


class Cuedrop:
    hiding = "none"

    def __init__(self, X: np.ndarray, y: np.ndarray, known: int) -> None:
        self.y, self.learner = y, Learner(X, range(y.max() + 1), hiding=self.hiding)
        self.learner.teach(range(known), y[:known])
        self.batch = self.learner.ask_batch

    def step(self) -> None:
        query = self.learner.ask()
        self.learner.tell(query, self.y[query.row])


class Hiding(Cuedrop):
    hiding = "adaptive"

    def step(self) -> None:
        self.answer(self.learner.ask())

    def answer(self, query: Query) -> None:
        rank = ndtr(next(iter(query.shown.values())))
        self.learner.tell(query, int(rank * len(self.learner.classes)))


TOOLS = [Modal, ActiveML, Cuedrop, Hiding]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def steps(tool: Any, count: int) -> None:
    for _ in range(count):
        tool.step()


def whole_loop(kind: type, X: np.ndarray, y: np.ndarray) -> None:
    steps(kind(X, y, y.max() + 1), QUERIES)


def peak_megabytes(work: Callable[[int], object]) -> float:
    tracemalloc.start()
    work(100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def line(work: str, tries: list[list[float]]) -> list[str]:
    modal, active, plain, hiding = np.min(tries, axis=0)
    ours = (f"{duration(own)} ({modal / own:.1f}×)" for own in (plain, hiding))
    return [work, duration(modal), duration(active), *ours]


def lines() -> Iterator[list[str]]:
    for rows, classes in [(1_000, 2), (30_000, 2), (30_000, 10)]:
        X, y = make_data(rows, 20, classes)
        tries = [[seconds(whole_loop, kind, X, y) for kind in TOOLS] for _ in range(TRIES)]
        yield line(f"{QUERIES} queries, {rows:,} × 20, {classes} classes", tries)
    X, y = make_data(1_000_000, 20)
    for known in (20, 1000):
        tools = [kind(X, y, known) for kind in TOOLS]
        tries = [[seconds(steps, tool, 15) / 15 for tool in tools] for _ in range(TRIES)]
        yield line(f"one answer and query, 1 million × 20, from {known:,} labels", tries)
    tools = [kind(X, y, 20) for kind in TOOLS]
    tries = [[seconds(tool.batch, 100) for tool in tools] for _ in range(TRIES)]
    yield line("a batch of 100, 1 million × 20", tries)
    yield ["its peak memory", *(f"{peak_megabytes(t.batch):,.0f} MB" for t in tools)]


def late_turns() -> str:
    X, y = make_data(30_000, 20, 10)
    tool = Hiding(X, y, 10)
    for row in range(10, 20_010):
        tool.answer(tool.learner.ask(row=row))
    tool.step()
    times = [seconds(tool.step) for _ in range(200)]
    return (
        f"A default turn after 20,000 answers, 10 classes: mean {duration(np.mean(times))}, "
        f"longest {duration(max(times))}"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)
    with threadpool_limits(1):
        header = ["work", "modAL", "scikit-activeml", "cuedrop, nothing hidden", "cuedrop, default"]
        print_table(f"The best of {TRIES} tries (times as fast as modAL)", header, lines())
        print(late_turns())
