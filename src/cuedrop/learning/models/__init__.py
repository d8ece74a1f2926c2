"""Models are fitted to observations, and hold a belief about each annotator and the truth."""
