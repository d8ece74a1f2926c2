"""Messages about a file, as the dashboard's forms need them: they have choices, and no flags."""

import re

_CHOICES = {
    r'pass --alike same \(alike="same"\)': "choose “the same rows”",
    r"pass --alike new": "choose “new cases”",
    r'pass --match id \(match="id"\)': "match lines to rows by “id alone”",
    r'pass --match order \(match="order"\)': "match lines to rows by “order”",
    r"say which: --map .* \(mapping=\)": "write the class in its place",
}
_FLAG = re.compile(r" --[a-z]")
_NO_FLAGS = " This page takes no flags, so for that use `cuedrop add` or `cuedrop outcomes`."


def for_the_page(message: str) -> str:
    """
    >>> for_the_page("If they are new cases, pass --alike new.")
    'If they are new cases, choose “new cases”.'
    """
    for flag, choice in _CHOICES.items():
        message = re.sub(flag, choice, message)
    return message + _NO_FLAGS if _FLAG.search(message) else message
