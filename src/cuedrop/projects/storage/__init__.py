"""The project's file: its format, its log, and the history that the log adds up to."""
