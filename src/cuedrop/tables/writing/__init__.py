"""Writing tables, and replacing a file whole or not at all."""
