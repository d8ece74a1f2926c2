"""A query, the events that befall it, and the history that they add up to."""
