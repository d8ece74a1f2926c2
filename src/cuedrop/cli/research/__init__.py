"""Commands that study annotators and ways of asking."""
