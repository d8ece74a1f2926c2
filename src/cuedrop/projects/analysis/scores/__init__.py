"""How good the model is, how it got there, and whether to stop."""
