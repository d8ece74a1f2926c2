"""Fitting models to labels, and handing them out."""
