import pytest

from cuedrop import read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as table.csv, and read that."""

    def save_and_read(contents, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return read_table(path, **options)

    return save_and_read
