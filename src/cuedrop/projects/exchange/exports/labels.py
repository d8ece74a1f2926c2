"""A project's answers as a table."""

import json
from collections.abc import Mapping, Sequence

import polars as pl

from cuedrop.audit.exports import LEADING_COLUMNS, WITHDRAWN
from cuedrop.learning import Record
from cuedrop.projects.exchange.layout import exported_cells, exported_names
from cuedrop.projects.exchange.opinions import Stamp, time_text
from cuedrop.projects.setup import Snapshot
from cuedrop.scoring import beside

_TYPES = {"query_id": pl.Int64, "row": pl.Int64, "revealed": pl.Boolean, "seconds": pl.Float64}


def labels_frame(snapshot: Snapshot, every_query: bool) -> pl.DataFrame:
    """One row a query: what became of it, then the row that it was about."""
    setup, history = snapshot.setup, snapshot.history
    answers = (record for record in history.records() if record.status == "answered")
    records = history.every_record() if every_query else list(answers)
    written = exported_names(setup, LEADING_COLUMNS)
    names = {name: written[name] for name in setup.visibility.names}
    schema = {name: _TYPES.get(name, pl.String) for name in LEADING_COLUMNS}
    lines = [_facts(record, names, record.row in setup.withdrawn) for record in records]
    facts = pl.DataFrame(lines, schema, orient="row")
    cells = exported_cells(setup, [record.row for record in records])
    return beside(beside(facts, cells), pl.DataFrame(_later_facts(records, snapshot)))


def _facts(record: Record, names: Mapping[str, str], is_withdrawn: bool) -> tuple[object, ...]:
    stamp = Stamp.of(record)
    revisions = [{"label": label, "at": time_text(at)} for label, at in record.trail.revisions]
    return (
        record.id,
        record.row,
        record.annotator,
        record.label,
        WITHDRAWN if is_withdrawn else record.status,
        as_json([written for name, written in names.items() if name in record.hidden]),
        as_json([written for name, written in names.items() if name not in record.hidden]),
        record.revealed,
        stamp.asked_at,
        stamp.changed_at if record.status in ("answered", "skipped") else None,
        record.remarks.seconds,
        record.remarks.note or None,
        as_json(revisions),
        record.origin,
    )


def _later_facts(records: Sequence[Record], snapshot: Snapshot) -> list[pl.Series]:
    """The columns that only some projects have. They come last, so that no other moves."""
    columns = []
    if plan := snapshot.setup.settings.plan:
        # An answer that came after the trial's last was asked by an arm, but counts in none.
        counted = snapshot.history.trial.counted
        places = [r.question.arm if r.label is None or r.id in counted else None for r in records]
        arms = [None if place is None else plan.arms[place].name for place in places]
        chances = [r.question.chance if arm else None for r, arm in zip(records, arms, strict=True)]
        columns += [pl.Series("arm", arms, pl.String), pl.Series("chance", chances, pl.Float64)]
    ratings = [record.remarks.confidence for record in records]
    if snapshot.setup.settings.confidence or any(ratings):
        columns.append(pl.Series("confidence", ratings, pl.Int64))
    if snapshot.setup.settings.consent or snapshot.history.people.consents:
        times = [_consent_time(record, snapshot) for record in records]
        columns.append(pl.Series("consented_at", times, pl.String))
    return columns


def _consent_time(record: Record, snapshot: Snapshot) -> str | None:
    """When its annotator had last accepted the consent text, at the query's latest change."""
    given = snapshot.history.people.consents.get(str(record.annotator), ())
    changed_at = record.trail.changed_at
    times = [at for _, at in given if at and changed_at and at <= changed_at]
    return time_text(times[-1]) if times else None


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
