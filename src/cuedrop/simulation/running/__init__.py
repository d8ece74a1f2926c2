"""Run the arms: one repeat, the grid of them, and where and whether they are run again."""
