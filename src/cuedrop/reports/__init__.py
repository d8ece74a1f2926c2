"""Figures and self-contained HTML for simulations and audits."""
