"""Choosing the next rows: the sampler's ranking, checked, or a cold start."""

import numpy as np

from cuedrop.errors import CuedropError, PoolExhaustedError
from cuedrop.learning.arrays import Indices
from cuedrop.learning.ledger import Ledger
from cuedrop.learning.models.trainer import Trainer
from cuedrop.learning.pool import Pool
from cuedrop.learning.randomness import Purpose, keyed_rng
from cuedrop.learning.samplers import Sampler, Situation
from cuedrop.learning.samplers.batches import varied_batch
from cuedrop.learning.samplers.random import cold_start


def choose_rows(
    sampler: Sampler,
    pool: Pool,
    trainer: Trainer,
    ledger: Ledger,
    annotator: str | None,
    count: int,
) -> list[int]:
    is_open, available = ledger.open_to(annotator)
    if not available:
        raise PoolExhaustedError(
            f"No row is left to ask about: all {len(pool)} are labelled, pending or skipped. "
            "Stop here, `release` a pending query, or get a second opinion with `ask(row=...)`."
        )
    predictor, examples, query_id = trainer.fitted(), trainer.examples, ledger.next_id

    def rank(length: int) -> Indices:
        if predictor is None:
            rng = keyed_rng(pool.seed, Purpose.ROW, query_id)
            return cold_start(pool.features, is_open, examples.rows, length, rng)
        situation = Situation(
            pool, is_open, examples, predictor, trainer.fitter, query_id, trainer.adjusted
        )
        ranked = np.asarray(sampler.rank(situation, length))
        rows = ranked.tolist() if ranked.ndim == 1 and ranked.dtype.kind in "iu" else []
        valid = {row for row in rows if 0 <= row < len(is_open) and is_open[row]}
        if not len(valid) == len(rows) == length:
            raise CuedropError(
                f"The sampler {sampler!r} must return {length} distinct open rows; got {ranked}."
            )
        return ranked

    chosen: list[int] = varied_batch(rank, pool, min(count, available), available).tolist()
    return chosen
