"""The tables that a project writes."""
