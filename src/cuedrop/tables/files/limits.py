"""The most that is read. Each is far above real use, and stops a mistake from filling memory."""

from cuedrop.errors import CuedropError

ROWS = 20_000_000
COLUMNS = 2_000
CELL_BYTES = 2**20
ROW_BYTES = 64 * 2**20
UNPACKED_BYTES = 2**30
UNPACKED_RATIO = 100  # A gzip file is streamed, so it may pass UNPACKED_BYTES by this much.
PARQUET_RATIO = 1_000  # The same for Parquet, which packs real tables far more tightly.
SHEET_CELLS = 100_000_000


def check_columns(count: int, place: object) -> None:
    if count > COLUMNS:
        raise CuedropError(
            f"{place}: there are {count:,} columns, and the limit is {COLUMNS:,}. "
            "Keep only the columns that you need."
        )


def check_parquet(unpacked: int, stored: int, place: object) -> None:
    if unpacked > max(UNPACKED_BYTES, PARQUET_RATIO * stored):
        raise CuedropError(
            f"{place} unpacks to more than the limit of {UNPACKED_BYTES:,} bytes, and to over "
            f"{PARQUET_RATIO:,} times its size. Leave out columns that repeat long values, "
            "or keep fewer rows."
        )


def cell_too_long(place: str) -> CuedropError:
    return CuedropError(
        f"{place}: a cell is longer than the limit of {CELL_BYTES:,} bytes. "
        "Shorten it, or remove its column."
    )
