"""Commands that run a project: serving it, its people, its progress and its disputes."""
