from pathlib import Path

from tests.released.surface import surface


def test_all_that_was_released_is_still_there():
    """Lines are only ever added to released.txt, at a release."""
    released = Path(__file__).with_name("released.txt").read_text("utf-8").splitlines()
    assert sorted(set(released) - set(surface())) == []
