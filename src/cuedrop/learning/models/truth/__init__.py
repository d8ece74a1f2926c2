"""What the habits, the known outcomes and a base rate say of the truth."""
