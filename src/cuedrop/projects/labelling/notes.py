"""An annotator's note to the owner."""

from cuedrop.errors import CuedropError
from cuedrop.learning import Record
from cuedrop.projects.storage.store import Store

MAX_NOTE = 10_000


def set_note(store: Store, record: Record, text: str | None) -> None:
    """Call this inside `store.writing()`. None leaves the note as it is."""
    if text is None:
        return
    if len(text) > MAX_NOTE:
        raise CuedropError(f"A note holds up to {MAX_NOTE:,} characters. Shorten it.")
    # Half an emoji, which JSON can carry, would make every later export fail.
    text = text.strip().encode(errors="replace").decode()
    if text != record.note:
        store.append("noted", record.id, text=text)
