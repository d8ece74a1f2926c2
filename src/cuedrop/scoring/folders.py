"""Scoring a folder a partition at a time: here, or on a Dask cluster."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from cuedrop.cluster import connect
from cuedrop.errors import CuedropError
from cuedrop.learning import model_specs
from cuedrop.scoring.predictions import Predicting
from cuedrop.scoring.tally import Tally
from cuedrop.tables import ReadOptions, Report, conform, write_batches
from cuedrop.tables.files.parquet.folders import find_parts
from cuedrop.tables.files.parquet.layout import Layout
from cuedrop.tables.files.parquet.parts import Part
from cuedrop.tables.files.parquet.source import ParquetSource
from cuedrop.tables.files.parquet.unpacking import frames_within_limits
from cuedrop.tables.files.source import Batch
from cuedrop.tables.frames import simplified_frame
from cuedrop.tables.reading import read_batch
from cuedrop.tables.writing.drafts import draft_folder
from cuedrop.tables.writing.formats import check_suffixes
from cuedrop.threads import one_thread

_READABLE_BY_ALL = 0o044


class _Task(NamedTuple):
    part: Part
    place: Path
    layout: Layout
    options: ReadOptions
    draft: Path
    keeps_keys: bool
    """In a folder of results, the folders' names hold the keys instead."""


def score_folder(
    predicting: Predicting, folder: Path, out: Path, options: ReadOptions, scheduler: str | None
) -> Tally:
    """`out` appears whole or not at all: one file if it has a suffix, or else a folder."""
    try:
        parts = find_parts(folder, split_delta=True)
    except OSError as error:
        raise CuedropError(f"Cannot read {error.filename or folder}: {error.strerror}.") from error
    if folder in out.parents:
        raise CuedropError(f"{out} is inside the data set. Write the predictions beside it.")
    check_suffixes(out if out.suffix else None)  # before the work
    try:
        if not out.suffix and out.exists() and any(out.iterdir()):
            raise CuedropError(f"{out} is not empty. Remove it, or choose another name.")
        with _drafts_beside(out) as drafts:
            layout = Layout.of(list(parts.values()), is_only_copied=True)
            tasks = [
                _Task(part, place, layout, options, drafts / f"{number}.parquet", bool(out.suffix))
                for number, (place, part) in enumerate(parts.items())
            ]
            tally = Tally()

            for one in _run(tasks, predicting, scheduler):
                tally.add(one)
            if out.suffix:
                frames = (rows for task in tasks for rows in Part(task.draft).frames())
                shortlist = predicting.shortlist
                write_batches(shortlist.ranked(frames) if shortlist else frames, out)
            else:
                _arranged(tasks, drafts.with_name("scored")).replace(out)
            return tally
    except OSError as error:
        raise CuedropError(f"Cannot write {out}: {error.strerror}. Try another place.") from error


@contextmanager
def _drafts_beside(out: Path) -> Iterator[Path]:
    """A folder in which workers of any user can write, and whose name nobody else can list."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with draft_folder(out.parent) as scratch:
        drafts = scratch / secrets.token_hex(16)
        drafts.mkdir()
        drafts.chmod(0o777)
        drafts.parent.chmod(0o711)
        yield drafts


def _run(tasks: Sequence[_Task], predicting: Predicting, scheduler: str | None) -> list[Tally]:
    if scheduler is None:
        return [_score(task, predicting) for task in tasks]
    with connect(scheduler, __name__) as cluster:
        shared = cluster.share(predicting)
        futures = [cluster.submit(_score, task, shared) for task in tasks]
        list(cluster.results(futures))  # They finish in any order, and the first failure raises.
        return [future.result() for future in futures]


def _score(task: _Task, predicting: Predicting) -> Tally:
    """Runs unchanged here and on a worker. Running it twice, after a lost worker, is harmless."""
    part, layout, draft, tally = task.part, task.layout, task.draft, Tally()
    name = part.path if part.delta_version is None else part.path / task.place.parent
    model, shortlist = predicting.model, predicting.shortlist
    source, specs = ParquetSource(name, part), model_specs(model)

    def placed(text: str) -> str:
        return text if str(name) in text else f"In {name}: {text}"

    def tell(report: Report) -> None:
        tally.note(map(placed, report.warnings), specs)

    def scored() -> Iterator[pl.DataFrame]:
        options = replace(task.options, as_text=list, tell=tell)
        keys = layout.names_for(part.keys).values()
        for rows in frames_within_limits([part], len(layout.types), name):
            batch = Batch.numbered(simplified_frame(rows), tally.rows + 1)
            features = conform(read_batch(batch, source, options, specs), specs)[0]
            tally.count(model, features, f"In {name}", part.keys)
            frame = predicting.frame(layout.arranged(rows), features)
            yield frame if task.keeps_keys else frame.drop(keys)

    if not os.path.isdir(draft.parent):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        raise CuedropError(
            f"A worker cannot reach {draft.parents[2]}. Write to a folder that this machine and "
            "every worker share under one path, and that the workers' user may enter."
        )
    try:
        with one_thread():  # How BLAS splits a product among threads can change its last digit.
            write_batches([shortlist.best_of(scored())] if shortlist else scored(), draft)
    except CuedropError as error:
        raise CuedropError(placed(str(error))) from error
    if (written := draft.stat()).st_uid != draft.parent.stat().st_uid:
        draft.chmod(written.st_mode | _READABLE_BY_ALL)  # or its owner could not read the result
    return tally


def _arranged(tasks: Sequence[_Task], root: Path) -> Path:
    """The folders are made here, since a user cannot move those of a worker under another."""
    for task in tasks:
        place = root / task.place
        # Both `0` and `0.parquet` may be among the sources, and neither may replace the other.
        while place.suffix != ".parquet" or place.exists():
            place = place.with_name(f"{place.name}.parquet")
        place.parent.mkdir(parents=True, exist_ok=True)
        task.draft.replace(place)
    return root
