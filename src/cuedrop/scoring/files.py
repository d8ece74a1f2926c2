"""Scoring a file, or a folder of Parquet files, a batch at a time: here or on a Dask cluster."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from cuedrop.cluster import connect
from cuedrop.errors import CuedropError
from cuedrop.learning import model_from_dict, model_specs, model_to_dict
from cuedrop.scoring.destinations import check_destinations
from cuedrop.scoring.partitions import Partition, find_partitions, parquet_batches
from cuedrop.scoring.predictions import cells_frame, predictions_frame
from cuedrop.tables import Table, read_batches, write_batches
from cuedrop.threads import one_thread


def predict_file(
    model: Any,
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    scheduler: str | None = None,
    read: Callable[..., Iterable[Table]] = read_batches,
) -> int:
    """Write each row of `source` to `out` with its prediction, and count the rows.

    `source` is a table's file or a folder of Parquet files. For a folder, an `out` without a
    suffix becomes a folder with the same partitions, and `scheduler` is the address of a Dask
    cluster whose workers see both under the same paths. For a file that needs options, give
    such as `read=partial(read_batches, sheet="March")`.
    """
    check_destinations(source, out)
    folder, target = Path(source).expanduser(), Path(out).expanduser()
    if folder.is_dir():
        return _predict_data_set(model, folder.resolve(), target.resolve(), scheduler)
    if scheduler is not None:
        raise CuedropError(
            f"A cluster scores a folder of Parquet files, and {source} is no folder. "
            "Name the folder, or leave the scheduler out: one file streams on this machine."
        )
    tables = read(source, like=model_specs(model))
    return _write((predictions_frame(cells_frame(t), t, model) for t in tables), target)


def _predict_data_set(model: Any, folder: Path, out: Path, scheduler: str | None) -> int:
    partitions = find_partitions(folder)
    if folder in out.parents:
        raise CuedropError(f"{out} is inside the data set. Write the predictions beside it.")
    try:
        if not out.suffix and out.exists() and any(out.iterdir()):
            raise CuedropError(f"{out} is not empty. Remove it, or choose another name.")
        out.parent.mkdir(parents=True, exist_ok=True)
        # Beside the result, where workers can reach it and a rename puts it in place whole.
        with tempfile.TemporaryDirectory(prefix=".cuedrop-", dir=out.parent) as scratch:
            Path(scratch).chmod(out.parent.stat().st_mode)  # Workers may run as another user.
            draft = Path(scratch, "scored")
            rows = _score_all(model_to_dict(model), partitions, draft, scheduler)
            if out.suffix:
                _write(_joined([part.under(draft) for part in partitions]), out)
            else:
                draft.replace(out)
            return rows
    except OSError as error:
        raise CuedropError(f"Cannot write {out}: {error.strerror}. Try another place.") from error


def _score_all(
    document: dict[str, Any], partitions: Sequence[Partition], draft: Path, scheduler: str | None
) -> int:
    if scheduler is None:
        return sum(_score(partition, document, draft) for partition in partitions)
    with connect(scheduler, __name__) as cluster:
        futures = [cluster.submit(_score, partition, document, draft) for partition in partitions]
        rows = sum(cluster.results(futures))
    if not all(partition.under(draft).path.exists() for partition in partitions):
        raise CuedropError(
            f"The workers wrote to a {draft.parent.parent} that is not this machine's. "
            "Write to a folder that all of them share."
        )
    return rows


def _score(partition: Partition, document: dict[str, Any], draft: Path) -> int:
    """Runs unchanged here and on a worker. Running it twice, after a lost worker, is harmless."""
    model = model_from_dict(document)
    frames = (
        predictions_frame(batch, batch, model).drop(list(partition.keys))
        for batch in parquet_batches(partition)
    )
    try:
        # How BLAS splits a product among threads can change its last digit.
        with one_thread():
            return _write(frames, partition.under(draft).path)
    except CuedropError as error:
        raise CuedropError(f"In {partition.path}: {error}") from error


def _joined(partitions: Sequence[Partition]) -> Iterator[pl.DataFrame]:
    """Every partition's rows in one schema, wide enough for them all."""
    empties = [next(parquet_batches(partition)).clear() for partition in partitions]
    common = pl.concat(empties, how="diagonal_relaxed")
    for partition in partitions:
        for batch in parquet_batches(partition):
            yield pl.concat([common, batch], how="diagonal_relaxed")


def _write(frames: Iterable[pl.DataFrame], path: Path) -> int:
    rows = 0

    def counted() -> Iterator[pl.DataFrame]:
        nonlocal rows
        for frame in frames:
            rows += len(frame)
            yield frame

    write_batches(counted(), path)
    return rows
