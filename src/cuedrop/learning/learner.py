"""The loop in memory: ask about a row with some attributes hidden, take the answer, refit."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from typing import Any

from cuedrop.errors import CuedropError, checked_row, require_count
from cuedrop.learning.arrays import Floats
from cuedrop.learning.choosing.hiding import HidingPolicy, default_model, get_hiding_policy
from cuedrop.learning.choosing.samplers import get_sampler
from cuedrop.learning.classes import Classes, check_limits
from cuedrop.learning.follower import Follower, Method
from cuedrop.learning.models.catalogue import model_maker
from cuedrop.learning.models.truth.base_rate import BaseRate, Rates
from cuedrop.learning.pool import Pool
from cuedrop.learning.record.history import History
from cuedrop.learning.record.journal import Journal
from cuedrop.learning.record.log import MemoryLog
from cuedrop.learning.record.query import Query
from cuedrop.learning.record.record import Record
from cuedrop.learning.record.statement import Cues
from cuedrop.learning.record.visibility import Visibility
from cuedrop.tables import as_table


class Learner(Follower):
    """Active learning that chooses which row to ask about and which attributes to hide.

    What it does next depends only on its table, its settings and its records. It is not
    thread-safe. See docs/reference.md for the settings.

    >>> loans = {"income": [12, 55, 31, 78], "home": ["rent", "own", "rent", "own"]}
    >>> learner = Learner(loans, classes=["no", "yes"])
    >>> for query in learner.ask_batch(4):
    ...     learner.tell(query, "yes" if query.shown["income"] > 40 else "no")
    >>> learner.predict({"income": [90], "home": ["own"]}).tolist()
    ['yes']
    """

    def __init__(
        self,
        table: Any,
        classes: Iterable[Hashable] | Classes,
        *,
        ordered: bool = False,
        sampler: Any = "entropy",
        hiding: str | HidingPolicy = "adaptive",
        always_show: Iterable[str] = (),
        never_show: Iterable[str] = (),
        exclude: Iterable[str] = (),
        struck: Iterable[str] = (),
        model: Any = None,
        warm_up: int = 1,
        base_rate: Rates | None = None,
        costs: Mapping[Any, float] | None = None,
        seed: int = 0,
    ) -> None:
        require_count("seed", seed, least=0)
        require_count("warm_up", warm_up, least=1)
        if isinstance(classes, Classes):  # A project's or a simulation's, which were checked there.
            known = classes
        else:
            known = Classes(classes, ordered)
            check_limits(known.labels)
        policy = get_hiding_policy(hiding)
        rate = None if base_rate is None else BaseRate.of(base_rate, known)
        table = as_table(table)
        visibility = Visibility(table, always_show, never_show, exclude)
        choice = default_model(policy) if model is None else model
        new_model = model_maker(choice, known, rate, visibility.checked_struck(struck), seed)
        by_class = known.costs({} if costs is None else costs)
        method = Method(known, get_sampler(sampler), policy, new_model, by_class, warm_up)
        pool = Pool(visibility, int(seed))
        self._journal = Journal(MemoryLog(), History(pool.visibility.never_shown))
        super().__init__(table, pool, method, self._journal.history)

    def add_rows(self, data: Any) -> None:
        """Add rows with the table's columns after its last row. Queries and answers stay."""
        table = self.table.extended(data)
        pool = Pool(self._pool.visibility.of(table), self._pool.seed)
        super().__init__(table, pool, self._method, self._journal.history)

    # Asking

    def ask(self, annotator: str | None = None, *, row: int | None = None) -> Query:
        """Make a new query: about the sampler's choice, or about `row`."""
        [question] = self.propose(annotator, row=row)
        return self._as_query(self._journal.ask(question))

    def ask_batch(self, count: int, annotator: str | None = None) -> list[Query]:
        """Ask about `count` distinct open rows, or about all that are left if those are fewer."""
        require_count("count", count, least=1)
        return [self._as_query(self._journal.ask(one)) for one in self.propose(annotator, count)]

    def reveal(self, query: Query | int) -> Query:
        """Show all but `never_show`. The model then trains on what was really seen."""
        return self._as_query(self._journal.reveal(self._own(query).id))

    def skip(self, query: Query | int) -> None:
        """Return the row to the pool, but never choose it for this annotator again."""
        self._journal.skip(self._own(query).id)

    def release(self, query: Query | int) -> None:
        """Return an unanswered row to the pool."""
        self._journal.release(self._own(query).id)

    # Answering

    def tell(self, query: Query | int, label: Hashable) -> None:
        """Take an answer. The same answer again does nothing; another one is an error."""
        self._journal.answer(self._own(query).id, self._own_label(label))

    def revise(self, query: Query | int, label: Hashable) -> None:
        """Change an earlier answer."""
        self._journal.revise(self._own(query).id, self._own_label(label))

    def retract(self, query: Query | int) -> None:
        """Undo an answer or a skip. The query is pending again, with the same mask."""
        self._journal.retract(self._own(query).id)

    def state_cues(self, cues: Cues, annotator: str | None = None) -> None:
        """Take what someone says points to each class. It replaces their earlier statement.

        >>> learner = Learner({"income": [12, 55, 31, 78]}, classes=["decline", "approve"])
        >>> learner.state_cues({"decline": {"income": "low"}}, annotator="kim")
        >>> learner.predict({"income": [15, 70]}).tolist()
        ['decline', 'approve']
        """
        self._journal.state(annotator, self.checked_statement(cues))

    def teach(self, row: int | Iterable[int], label: Hashable | Iterable[Hashable]) -> None:
        """Give the known outcome of a row, or of several. Teaching a row again replaces it."""
        rows: list[Any] = [row]
        labels: list[Any] = [label]
        if isinstance(row, Iterable) and not isinstance(row, str):
            rows = list(row)
            if isinstance(label, Iterable) and not isinstance(label, str):
                labels = list(label)
        if len(rows) != len(labels):
            raise CuedropError(f"Got {len(rows)} rows and {len(labels)} labels. Give one a row.")
        self._journal.set_outcomes(taught=self._checked_outcomes(zip(rows, labels, strict=True)))

    # History

    @property
    def pending(self) -> tuple[Query, ...]:
        return tuple(map(self.query, sorted(self._journal.history.pending)))

    @property
    def taught(self) -> dict[int, Hashable]:
        """The known outcomes, by row."""
        return dict(self._journal.history.outcomes.taught)

    def query(self, query_id: int) -> Query:
        return self._as_query(self._own(query_id))

    def records(self) -> list[Record]:
        return self._journal.history.records()

    def encode_query(self, query: Query | int) -> Floats:
        """Shape (features,): the query's row as the model trains on it, given its mask."""
        record = self._own(query)
        guessed = record.hidden if record.question.trains_on_shown else ()
        return self._pool.as_seen(record.row, guessed).copy()

    def restore(
        self,
        records: Iterable[Record],
        taught: Mapping[int, Hashable] | None = None,
        statements: Mapping[str | None, Cues] | None = None,
    ) -> None:
        """Replace all history. The learner continues as the one that made the records would."""
        visibility = self._pool.visibility
        journal = Journal(MemoryLog(), History(visibility.never_shown))
        for number, record in enumerate(records, start=1):
            if record.id != number:
                raise CuedropError(f"Record {number} has id {record.id}. Give all, in order.")
            row, mask = checked_row(record.row, len(self._pool)), record.question.mask
            journal.ask(record.question._replace(row=row, mask=visibility.unseen(mask)))
            if record.revealed:
                journal.reveal(number)
            match record.status:
                case "answered":
                    journal.answer(number, self._own_label(record.label))
                case "skipped":
                    journal.skip(number)
                case "released":
                    journal.release(number)
        journal.set_outcomes(taught=self._checked_outcomes((taught or {}).items()))
        for annotator, cues in (statements or {}).items():
            journal.state(annotator, self.checked_statement(cues))
        self._journal = journal
        super().__init__(self.table, self._pool, self._method, journal.history)

    def _as_query(self, record: Record) -> Query:
        return Query.of(record, self._pool.visibility.columns)

    def _own(self, query: Query | int) -> Record:
        history, number = self._journal.history, query.id if isinstance(query, Query) else query
        if not isinstance(number, int | Integral) or number not in history:
            raise CuedropError(
                f"There is no query {number!r}. Pass a query that `ask` returned, or its id."
            )
        record = history[int(number)]
        if isinstance(query, Query) and query.row != record.row:
            raise CuedropError(f"Query {query.id} is another learner's. Give it to that one.")
        return record

    def _own_label(self, label: Hashable) -> Hashable:
        return self.classes[self._method.classes.code(label)]

    def _checked_outcomes(self, pairs: Iterable[tuple[object, Hashable]]) -> dict[int, Hashable]:
        return {checked_row(row, len(self._pool)): self._own_label(label) for row, label in pairs}
