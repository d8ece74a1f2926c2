"""The annotators' side of a project: who is asked what, and their answers."""
