"""A model as a scikit-learn pipeline, and as plain data."""
