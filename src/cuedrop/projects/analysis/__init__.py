"""How the work is going, for the owner."""
