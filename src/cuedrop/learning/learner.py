"""The one loop: ask about a row with some attributes hidden, take the answer, refit."""

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuedrop.errors import CuedropError, PoolExhaustedError, require_count
from cuedrop.learning.arrays import Flags, Floats
from cuedrop.learning.choosing.hiding import HidingPolicy, Mask, default_model, get_hiding_policy
from cuedrop.learning.choosing.samplers import Situation, get_sampler
from cuedrop.learning.choosing.turn import Turn, choose
from cuedrop.learning.classes import Classes
from cuedrop.learning.models.base_rate import BaseRate, Rates
from cuedrop.learning.models.belief import Belief
from cuedrop.learning.models.catalogue import model_maker
from cuedrop.learning.models.observations import Observations
from cuedrop.learning.models.predictors import Binary, Multinomial, Predictor
from cuedrop.learning.models.trainer import RecordFilter, Trainer
from cuedrop.learning.pool import Pool
from cuedrop.learning.record.events import Details, Event
from cuedrop.learning.record.history import History, rows_by_class
from cuedrop.learning.record.query import Query
from cuedrop.learning.record.record import Record, Status
from cuedrop.learning.record.visibility import Visibility
from cuedrop.learning.shift import encode_new_rows
from cuedrop.tables import as_table


class Learner:
    """Active learning that chooses which row to ask about and which attributes to hide.

    What it does next depends only on its table, its settings and its records. It is not
    thread-safe. See docs/api.md for the settings.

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
        classes: Iterable[Hashable],
        *,
        sampler: Any = "entropy",
        hiding: str | HidingPolicy = "adaptive",
        always_show: Iterable[str] = (),
        never_show: Iterable[str] = (),
        exclude: Iterable[str] = (),
        model: Any = None,
        warm_up: int = 1,
        base_rate: Rates | None = None,
        costs: Mapping[Any, float] | None = None,
        seed: int = 0,
    ) -> None:
        require_count("seed", seed, least=0)
        require_count("warm_up", warm_up, least=1)
        self._warm_up = warm_up
        self._classes = Classes(classes)
        self._sampler = get_sampler(sampler)
        self._policy = get_hiding_policy(hiding)
        self._costs = self._classes.costs({} if costs is None else costs)
        rate = None if base_rate is None else BaseRate.of(base_rate, self._classes)
        model = default_model(self._policy) if model is None else model
        self._new_model = model_maker(model, self._classes, rate, seed)
        self.table = as_table(table)
        self._pool = Pool(Visibility(self.table, always_show, never_show, exclude), int(seed))
        self.restore(())

    @property
    def classes(self) -> tuple[Hashable, ...]:
        """In the order given, which is that of `predict_proba`'s columns."""
        return self._classes.labels

    @property
    def attributes(self) -> tuple[str, ...]:
        """The columns that the model uses."""
        return tuple(column.name for column in self._pool.visibility.attributes)

    @property
    def costs(self) -> dict[Hashable, float]:
        """The cost of getting a row of each class wrong."""
        return dict(zip(self.classes, self._costs.tolist(), strict=True))

    def add_rows(self, data: Any) -> None:
        """Add rows with the table's columns after its last row. Queries and answers stay."""
        table = self.table.extended(data)
        self._pool = Pool(self._pool.visibility.of(table), self._pool.seed)
        self.table = table
        self._follow(self._history, self._trainer.counts)

    # Asking

    def ask(self, annotator: str | None = None, *, row: int | None = None) -> Query:
        """Make a new query: about the sampler's choice, or about `row`."""
        if row is None:
            return self.ask_batch(1, annotator)[0]
        return self._open(self.propose(annotator, row=row))[0]

    def ask_batch(self, count: int, annotator: str | None = None) -> list[Query]:
        """Ask about `count` distinct open rows, or about all that are left if those are fewer."""
        require_count("count", count, least=1)
        return self._open(self.propose(annotator, count))

    def propose(
        self,
        annotator: str | None,
        count: int = 1,
        *,
        row: int | None = None,
        among: Flags | None = None,
    ) -> list[Details]:
        """Choose rows and masks, and change nothing: give the details of their `asked` events.

        `among` marks the rows to choose from, which are otherwise those open to the annotator.
        """
        history, trainer = self._history, self._trainer
        is_open = history.open_to(annotator, len(self._pool)) if among is None else among
        fit = trainer.observations, trainer.belief, trainer.model.fitter
        situation = Situation(self._pool, is_open, annotator, *fit, history.next_id)
        answers = history.answers_of(annotator)
        if trainer.counts is not None:
            answers = list(filter(trainer.counts, answers))
        turn = Turn(situation, self._sampler, self.is_fitted, answers)
        if row is not None:
            row = self._checked_row(row)
            chosen = [(row, self._policy.hide(turn.case(row)))]
        elif available := int(np.count_nonzero(is_open)):
            chosen = choose(self._policy, turn, min(count, available))
        else:
            raise PoolExhaustedError(
                f"No row is left to ask about: all {len(self._pool)} are labelled, pending or "
                "skipped. Stop here, `release` a pending query, or get a second opinion with "
                "`ask(row=...)`."
            )
        return [self._question(annotator, *pair) for pair in chosen]

    def reveal(self, query: Query | int) -> Query:
        """Show all but `never_show`. The model then trains on what was really seen."""
        record = self._expect(query, "reveal", "pending")
        self._log("revealed", record.id)
        return self.query(record.id)

    def skip(self, query: Query | int) -> None:
        """Return the row to the pool, but never choose it for this annotator again."""
        self._log("skipped", self._expect(query, "skip", "pending", "skipped").id)

    def release(self, query: Query | int) -> None:
        """Return an unanswered row to the pool."""
        self._log("released", self._expect(query, "release", "pending", "released").id)

    # Answering

    def tell(self, query: Query | int, label: Hashable) -> None:
        """Take an answer. The same answer again does nothing; another one is an error."""
        label = self._own_label(label)
        record = self._expect(query, "answer", "pending", "answered")
        if record.status == "pending":
            self._log("answered", record.id, label=label)
        elif record.label != label:
            raise CuedropError(
                f"Query {record.id} was already answered {record.label!r}. "
                f"To change that to {label!r}, use `revise`."
            )

    def revise(self, query: Query | int, label: Hashable) -> None:
        """Change an earlier answer."""
        record = self._expect(query, "revise", "answered")
        self._log("revised", record.id, label=self._own_label(label))

    def retract(self, query: Query | int) -> None:
        """Take an answer back. The query is pending again, with the same mask."""
        self._log("retracted", self._expect(query, "retract", "answered").id)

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
        pairs = zip(map(self._checked_row, rows), map(self._own_label, labels), strict=True)
        self._log("outcomes", None, taught=rows_by_class(dict(pairs)))

    # Predicting

    def predict(self, data: Any) -> NDArray[Any]:
        """Shape (rows,): the class that is expected to cost least; without costs, the likeliest."""
        decided = (self.predict_proba(data) * self._costs).argmax(axis=1)
        return np.asarray(self._classes.as_array()[decided])

    def predict_proba(self, data: Any) -> Floats:
        """Shape (rows, classes)."""
        predictor, pool = self.snapshot(), self._pool
        is_new = data is not self.table
        return predictor.probabilities(
            encode_new_rows(pool.encoder, data) if is_new else pool.features
        )

    def encode(self, data: Any) -> Floats:
        """Shape (rows, features): the numbers that models and samplers see."""
        if data is self.table:
            return self._pool.features
        return self._pool.encoder.transform(data)

    def encode_query(self, query: Query | int) -> Floats:
        """Shape (features,): the query's row as the model trains on it, given its mask."""
        record = self._own(query)
        return self._pool.as_seen(record.row, record.hidden * record.trains_on_shown).copy()

    @property
    def is_fitted(self) -> bool:
        """Whether there is a model yet, which takes labels of two classes."""
        return self._trainer.has_two_classes(self._warm_up)

    @property
    def calibrated(self) -> bool:
        """Whether known outcomes stand behind the probabilities, and not opinions alone."""
        return self.belief.calibrated

    @property
    def observations(self) -> Observations:
        """What the model is fitted to. Like `belief`, it holds until the next answer."""
        return self._trainer.observations

    @property
    def belief(self) -> Belief:
        """What the model makes of each annotator, and of the truth."""
        return self._trainer.belief

    def snapshot(self) -> Predictor:
        """The current model, frozen. It scores what `encode` gives."""
        if not self.is_fitted:
            raise CuedropError(
                f"There is no model yet: two classes need {self._warm_up} or more labels each. "
                "Answer more queries, or `teach` rows of each class."
            )
        return self.belief.predictor

    @property
    def model(self) -> Any:
        """The current model as a fitted scikit-learn pipeline that takes the raw frame."""
        from cuedrop.learning.models.pipeline import as_pipeline

        parts = self._pool.encoder, self.snapshot(), self._classes.as_array()
        return as_pipeline(*parts, self._costs, self.calibrated)

    def weights(self) -> dict[str, tuple[float, ...]]:
        """Each feature's weight toward the second class; with more classes, toward each."""
        predictor = self.snapshot()
        if not isinstance(predictor, Binary | Multinomial):
            raise CuedropError("Only a linear model has weights. Inspect `learner.model`.")
        by_feature = np.atleast_2d(predictor.theta)[:, :-1].T.tolist()
        return dict(zip(self._pool.encoder.feature_names, map(tuple, by_feature), strict=True))

    # History

    @property
    def pending(self) -> tuple[Query, ...]:
        return tuple(map(self.query, sorted(self._history.pending)))

    @property
    def taught(self) -> dict[int, Hashable]:
        """The known outcomes, by row."""
        return dict(self._history.taught)

    def query(self, query_id: int) -> Query:
        record = self.record(query_id)
        facts = record.id, record.row, record.annotator, record.hidden, record.revealed
        return Query(*facts, record.reason, self._pool.visibility.columns)

    def record(self, query_id: int) -> Record:
        if not isinstance(query_id, int | Integral) or not 1 <= query_id < self._history.next_id:
            raise CuedropError(
                f"There is no query {query_id!r}. Pass a query that `ask` returned, or its id."
            )
        return self._history[int(query_id)]

    def records(self) -> list[Record]:
        return list(self._history.records)

    def restore(
        self, records: Iterable[Record], taught: Mapping[int, Hashable] | None = None
    ) -> None:
        """Replace all history. The learner continues as the one that made the records would."""
        visibility = self._pool.visibility
        history = History(visibility.never_shown)
        for record in records:
            if record.id != history.next_id:
                raise CuedropError(
                    f"Record {history.next_id} has id {record.id}. Give all, in order."
                )
            self._checked_row(record.row)
            if record.status == "answered":
                self._classes.code(record.label)
            if not record.position:  # made by hand, so no policy has said how it trains
                record = record.changed(trains_on_shown=self._policy.trains_on_shown)
            history.put(record.changed(hidden=visibility.unseen(record.hidden)))
        self._follow(history)
        if taught:
            self.teach(taught.keys(), taught.values())

    def fork(self) -> "Learner":
        """An independent learner with the same history. It shares the encoded pool, not a copy."""
        return self.following(self._history.copy(), self._trainer.counts)

    def following(self, history: History, counts: RecordFilter | None = None) -> "Learner":
        """A learner like this one that keeps up with `history`, whoever adds to it.

        It trains on the answers that `counts` accepts, and shares this one's encoded pool.
        """
        twin = copy(self)
        twin._pool = self._pool.without_caches()
        twin._follow(history, counts)
        return twin

    def _follow(self, history: History, counts: RecordFilter | None = None) -> None:
        self._history = history
        self._trainer = Trainer(history, self._pool, self._classes, self._new_model(), counts)

    def _log(self, kind: str, query: int | None, **details: Any) -> None:
        self._history.apply(Event(kind, query, details))

    def _question(self, annotator: str | None, row: int, mask: Mask) -> Details:
        return {
            "row": int(row),
            "annotator": annotator,
            "hidden": self._pool.visibility.hidden_by(mask.hidden),
            "reason": vars(mask.reason),
            "trains_on_shown": bool(self._policy.trains_on_shown),
        }

    def _open(self, questions: list[Details]) -> list[Query]:
        first = self._history.next_id
        for query, details in enumerate(questions, start=first):
            self._history.apply(Event("asked", query, details))
        return [self.query(query) for query in range(first, self._history.next_id)]

    def _checked_row(self, row: object) -> int:
        rows = len(self._pool)
        if isinstance(row, bool) or not isinstance(row, int | Integral) or not 0 <= int(row) < rows:
            raise CuedropError(
                f"There is no row {row!r}. A row is a position from 0 to {rows - 1}, "
                "whatever the frame's index."
            )
        return int(row)

    def _own_label(self, label: Hashable) -> Hashable:
        return self._classes.labels[self._classes.code(label)]

    def _own(self, query: Query | int) -> Record:
        record = self.record(query.id if isinstance(query, Query) else query)
        if isinstance(query, Query) and query.row != record.row:
            raise CuedropError(f"Query {query.id} is another learner's. Give it to that one.")
        return record

    def _expect(self, query: Query | int, action: str, *allowed: Status) -> Record:
        record = self._own(query)
        if record.status not in allowed:
            mend = {"pending": "Answer it with `tell`.", "answered": "`retract` the answer first."}
            raise CuedropError(
                f"Cannot {action} query {record.id}: it is {record.status}. "
                + mend.get(record.status, f"Ask about its row again with `ask(row={record.row})`.")
            )
        return record
