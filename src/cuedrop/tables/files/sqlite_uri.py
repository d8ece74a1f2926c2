"""The address by which SQLite opens a file with options."""

import os
from pathlib import PurePath
from urllib.parse import quote


def sqlite_uri(path: PurePath, options: str) -> str:
    """`path` is absolute. `as_uri` would make a share's server the host, which SQLite refuses.

    >>> from pathlib import PureWindowsPath
    >>> sqlite_uri(PureWindowsPath("//server/share/bank.db"), "mode=ro")
    'file:////server/share/bank.db?mode=ro'
    """
    place = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{place.removeprefix('/')}?{options}"
