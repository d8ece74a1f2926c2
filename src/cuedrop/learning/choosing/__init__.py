"""Which row to ask about, and what to hide of it."""
