"""The one loop: ask about a row with some attributes hidden, take the answer, refit."""

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cuedrop.errors import CuedropError, require_count
from cuedrop.learning.arrays import Floats
from cuedrop.learning.choosing import choose_rows
from cuedrop.learning.classes import Classes
from cuedrop.learning.hiding import Case, HidingPolicy, get_hiding_policy
from cuedrop.learning.leanings import unmasked_share
from cuedrop.learning.ledger import Ledger
from cuedrop.learning.models.fitting import EstimatorFitter, Fitter, LogisticFitter
from cuedrop.learning.models.predictors import Binary, Multinomial, Predictor
from cuedrop.learning.models.trainer import Trainer
from cuedrop.learning.pool import Pool
from cuedrop.learning.query import Query, Record, Status
from cuedrop.learning.randomness import Purpose, keyed_rng
from cuedrop.learning.roles import Roles
from cuedrop.learning.samplers import get_sampler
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
        base_rate: Mapping[Any, float] | None = None,
        seed: int = 0,
    ) -> None:
        require_count("seed", seed, least=0)
        require_count("warm_up", warm_up, least=1)
        self._warm_up = warm_up
        self._classes = Classes(classes)
        self._sampler = get_sampler(sampler)
        self._policy = get_hiding_policy(hiding)
        self._base_rate = None if base_rate is None else self._classes.shares(base_rate)
        self._fitter: Fitter = LogisticFitter(len(self._classes))
        if model is not None:
            random_state = int(keyed_rng(seed, Purpose.MODEL).integers(2**31))
            self._fitter = EstimatorFitter(model, self._classes, random_state)
        self.table = as_table(table)
        self._roles = Roles(self.table, always_show, never_show, exclude)
        self._pool = Pool(self._roles, int(seed))
        self.restore(())

    @property
    def classes(self) -> tuple[Hashable, ...]:
        """In the order given, which is that of `predict_proba`'s columns."""
        return self._classes.labels

    @property
    def attributes(self) -> tuple[str, ...]:
        """The columns that the model uses."""
        return tuple(column.name for column in self._roles.attributes)

    # Asking

    def ask(self, annotator: str | None = None, *, row: int | None = None) -> Query:
        """Make a new query: about the sampler's choice, or about `row`."""
        if row is None:
            return self.ask_batch(1, annotator)[0]
        return self._open([self._ledger.checked_row(row)], annotator)[0]

    def ask_batch(self, count: int, annotator: str | None = None) -> list[Query]:
        """Ask about `count` distinct open rows, or about all that are left if those are fewer."""
        require_count("count", count, least=1)
        rows = choose_rows(self._sampler, self._pool, self._trainer, self._ledger, annotator, count)
        return self._open(rows, annotator)

    def reveal(self, query: Query | int) -> Query:
        """Show all but `never_show`. The model then trains on what was really seen."""
        record = self._expect(query, "reveal", "pending")
        self._put(replace(record, hidden=self._roles.never_shown, revealed=True))
        return self.query(record.id)

    def skip(self, query: Query | int) -> None:
        """Return the row to the pool, but never choose it for this annotator again."""
        self._move(self._expect(query, "skip", "pending", "skipped"), "skipped")

    def release(self, query: Query | int) -> None:
        """Return an unanswered row to the pool."""
        self._move(self._expect(query, "release", "pending", "released"), "released")

    # Answering

    def tell(self, query: Query | int, label: Hashable) -> None:
        """Take an answer. The same answer again does nothing; another one is an error."""
        label = self._own_label(label)
        record = self._expect(query, "answer", "pending", "answered")
        if record.status == "pending":
            self._move(record, "answered", label)
        elif record.label != label:
            raise CuedropError(
                f"Query {record.id} was already answered {record.label!r}. "
                f"To change that to {label!r}, use `revise`."
            )

    def revise(self, query: Query | int, label: Hashable) -> None:
        """Change an earlier answer."""
        self._move(self._expect(query, "revise", "answered"), "answered", self._own_label(label))

    def retract(self, query: Query | int) -> None:
        """Take an answer back. The query is pending again, with the same mask."""
        self._move(self._expect(query, "retract", "answered"), "pending")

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
        pairs = zip(
            map(self._ledger.checked_row, rows), map(self._classes.code, labels), strict=True
        )
        for position, code in sorted(dict(pairs).items()):
            self._ledger.teach(position, code)
            self._trainer.add_outcome(position, code)

    # Predicting

    def predict(self, data: Any) -> NDArray[Any]:
        """Shape (rows,), in the user's own classes."""
        return np.asarray(self._classes.as_array()[self.predict_proba(data).argmax(axis=1)])

    def predict_proba(self, data: Any) -> Floats:
        """Shape (rows, classes)."""
        return self.snapshot().probabilities(self.encode(data))

    def encode(self, data: Any) -> Floats:
        """Shape (rows, features): the numbers that models and samplers see."""
        if data is self.table:
            return self._pool.features
        return self._pool.encoder.transform(data)

    def encode_query(self, query: Query | int) -> Floats:
        """Shape (features,): the query's row as the model trains on it, given its mask."""
        return self._as_trained(self._own(query)).copy()

    @property
    def is_fitted(self) -> bool:
        """Whether there is a model yet, which takes labels of two classes."""
        return self._trainer.can_fit

    def snapshot(self) -> Predictor:
        """The current model, frozen. It scores what `encode` gives."""
        predictor = self._trainer.adjusted()
        if predictor is None:
            raise CuedropError(
                f"There is no model yet: two classes need {self._warm_up} or more labels each. "
                "Answer more queries, or `teach` rows of each class."
            )
        return predictor

    @property
    def model(self) -> Any:
        """The current model as a fitted scikit-learn pipeline that takes the raw frame."""
        from cuedrop.learning.models.pipeline import as_pipeline

        return as_pipeline(self._pool.encoder, self.snapshot(), self._classes.as_array())

    def weights(self) -> dict[str, tuple[float, ...]]:
        """Each feature's weight toward the second class; with more classes, toward each."""
        predictor = self.snapshot()
        if not isinstance(predictor, Binary | Multinomial):
            raise CuedropError("Only the default model has weights. Inspect `learner.model`.")
        by_feature = np.atleast_2d(predictor.theta)[:, :-1].T.tolist()
        return dict(zip(self._pool.encoder.feature_names, map(tuple, by_feature), strict=True))

    # History

    @property
    def pending(self) -> tuple[Query, ...]:
        return tuple(self._as_query(r) for r in self._ledger.records if r.status == "pending")

    @property
    def taught(self) -> dict[int, Hashable]:
        """The known outcomes, by row."""
        return {row: self.classes[code] for row, code in self._ledger.taught.items()}

    def query(self, query_id: int) -> Query:
        return self._as_query(self._ledger.get(query_id))

    def record(self, query_id: int) -> Record:
        return self._ledger.get(query_id)

    def records(self) -> list[Record]:
        return list(self._ledger.records)

    def restore(
        self, records: Iterable[Record], taught: Mapping[int, Hashable] | None = None
    ) -> None:
        """Replace all history. The learner continues as the one that made the records would."""
        ledger = Ledger(len(self._pool))
        records = list(records)
        for number, record in enumerate(records, start=1):
            if record.id != number:
                raise CuedropError(f"Record {number} has id {record.id}. Give all, in order.")
            ledger.checked_row(record.row)
            if record.status == "answered":
                self._classes.code(record.label)
        self._ledger = ledger
        can_drift = self._policy.trains_on_shown and len(self.classes) == 2
        share = partial(unmasked_share, self._pool, ledger.answers, self.classes[1])
        self._trainer = Trainer(
            self._pool, self._fitter, self._warm_up, self._base_rate, share if can_drift else None
        )
        if taught:
            self.teach(taught.keys(), taught.values())
        never = set(self._roles.never_shown)
        for record in records:
            if not never.issubset(record.hidden):
                record = replace(record, hidden=self._roles.in_order(never.union(record.hidden)))
            self._put(record)

    def fork(self) -> "Learner":
        """An independent learner with the same history. It shares the encoded pool, not a copy."""
        twin = copy(self)
        twin._pool = self._pool.without_aids()
        twin.restore(self.records(), self.taught)
        return twin

    def _open(self, rows: list[int], annotator: str | None) -> list[Query]:
        records, answers = [], self._ledger.answers[annotator]
        for query_id, row in enumerate(rows, start=self._ledger.next_id):
            mask = self._policy.hide(Case(self._pool, row, annotator, query_id, answers))
            hidden = self._roles.all_hidden(mask.hidden)
            records.append(Record(query_id, row, annotator, hidden, reason=mask.reason))
        # Only now, so that a policy that fails halfway leaves no row held.
        for record in records:
            self._ledger.put(record)
        return [self._as_query(record) for record in records]

    def _as_query(self, record: Record) -> Query:
        facts = record.id, record.row, record.annotator, record.hidden, record.revealed
        return Query(*facts, record.reason, self._roles.columns)

    def _own_label(self, label: Hashable) -> Hashable:
        return self._classes.labels[self._classes.code(label)]

    def _own(self, query: Query | int) -> Record:
        record = self._ledger.get(query.id if isinstance(query, Query) else query)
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

    def _move(self, record: Record, status: Status, label: Hashable = None) -> None:
        if record.status == "answered":
            self._trainer.remove_opinion(record.id)
        facts = record.id, record.row, record.annotator, record.hidden
        self._put(Record(*facts, status, label, record.revealed, record.reason))

    def _put(self, record: Record) -> None:
        self._ledger.put(record)
        if record.status == "answered":
            code = self._classes.code(record.label)
            self._trainer.add_opinion(record.id, record.row, self._as_trained(record), code)

    def _as_trained(self, record: Record) -> Floats:
        return self._pool.as_seen(record.row, record.hidden if self._policy.trains_on_shown else ())
