"""Scoring a folder a partition at a time: here, or on a Dask cluster."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from cuedrop.cluster import connect
from cuedrop.errors import CuedropError
from cuedrop.scoring.partitions import Partition, find_partitions
from cuedrop.scoring.predictions import predictions_frame
from cuedrop.scoring.tally import Tally
from cuedrop.tables import ColumnSpec, conform, write_batches
from cuedrop.threads import one_thread

_READABLE_BY_ALL = 0o044


class _Task(NamedTuple):
    partition: Partition
    specs: Sequence[ColumnSpec]
    draft: Path
    keeps_keys: bool
    """In a folder of results, the folders' names hold the keys instead."""


def score_folder(
    model: Any, specs: Sequence[ColumnSpec], folder: Path, out: Path, scheduler: str | None
) -> Tally:
    """`out` appears whole or not at all: one file if it has a suffix, or else a folder."""
    try:
        partitions = find_partitions(folder)
    except OSError as error:
        raise CuedropError(f"Cannot read {error.filename or folder}: {error.strerror}.") from error
    if folder in out.parents:
        raise CuedropError(f"{out} is inside the data set. Write the predictions beside it.")
    try:
        if not out.suffix and out.exists() and any(out.iterdir()):
            raise CuedropError(f"{out} is not empty. Remove it, or choose another name.")
        with _drafts_beside(out) as drafts:
            tasks = [
                _Task(partition, specs, drafts / f"{number}.parquet", bool(out.suffix))
                for number, partition in enumerate(partitions)
            ]
            tally = Tally()

            def drafted() -> Iterator[Path]:  # Lazy, so that a bad name is refused before the work.
                for one in _run(tasks, model, scheduler):
                    tally.add(one)
                yield from (task.draft for task in tasks)

            if out.suffix:
                write_batches(_joined(drafted()), out)
            else:
                _arranged(drafted(), partitions, drafts.with_name("scored")).replace(out)
            return tally
    except OSError as error:
        raise CuedropError(f"Cannot write {out}: {error.strerror}. Try another place.") from error


@contextmanager
def _drafts_beside(out: Path) -> Iterator[Path]:
    """A folder in which workers of any user can write, and whose name nobody else can list."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".cuedrop-", dir=out.parent, ignore_cleanup_errors=True
    ) as scratch:
        drafts = Path(scratch, secrets.token_hex(16))
        drafts.mkdir()
        drafts.chmod(0o777)
        drafts.parent.chmod(0o711)
        yield drafts


def _run(tasks: Sequence[_Task], model: Any, scheduler: str | None) -> list[Tally]:
    if scheduler is None:
        return [_score(task, model) for task in tasks]
    with connect(scheduler, __name__) as cluster:
        shared = cluster.share(model)
        futures = [cluster.submit(_score, task, shared) for task in tasks]
        cluster.wait(futures)
        return [future.result() for future in futures]


def _score(task: _Task, model: Any) -> Tally:
    """Runs unchanged here and on a worker. Running it twice, after a lost worker, is harmless."""
    partition, draft, tally = task.partition, task.draft, Tally()

    def scored() -> Iterator[pl.DataFrame]:
        for batch in partition.batches():
            features, warnings = conform(batch, task.specs)
            tally.note(warnings, features, f"In {partition}")
            tally.count(model, features, f"In {partition}", partition.keys)
            frame = predictions_frame(batch, features, model)
            yield frame if task.keeps_keys else frame.drop(list(partition.keys))

    if not os.path.isdir(draft.parent):  # noqa: PTH112 (Path.is_dir raises where it may not look)
        raise CuedropError(
            f"A worker cannot reach {draft.parents[2]}. Write to a folder that this machine and "
            "every worker share under one path, and that the workers' user may enter."
        )
    try:
        with one_thread():  # How BLAS splits a product among threads can change its last digit.
            write_batches(scored(), draft)
    except CuedropError as error:
        raise CuedropError(f"In {partition}: {error}") from error
    if (written := draft.stat()).st_uid != draft.parent.stat().st_uid:
        draft.chmod(written.st_mode | _READABLE_BY_ALL)  # or its owner could not read the result
    return tally


def _arranged(drafts: Iterable[Path], partitions: Sequence[Partition], root: Path) -> Path:
    """The folders are made here, since a user cannot move those of a worker under another."""
    for draft, partition in zip(drafts, partitions, strict=True):
        place = root / partition.relative
        # Both `0` and `0.parquet` may be among the sources, and neither may replace the other.
        while place.suffix != ".parquet" or place.exists():
            place = place.with_name(f"{place.name}.parquet")
        place.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(place)
    return root


def _joined(drafts: Iterable[Path]) -> Iterator[pl.DataFrame]:
    """Every draft's rows in one schema, wide enough for them all."""
    empties = {draft: pl.read_parquet(draft, n_rows=0, glob=False) for draft in drafts}
    common = pl.concat(empties.values(), how="diagonal_relaxed")
    for draft in empties:
        for batch in Partition(draft.parent, Path(draft.name), {}).batches():
            yield pl.concat([common, batch], how="diagonal_relaxed")
