"""The tables and the card that a project writes."""
