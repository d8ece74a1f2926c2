"""A project's randomised trial: its course, and what it needs in order to finish."""
