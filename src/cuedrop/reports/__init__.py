"""The kit with which each room draws its own report: self-contained pages, and their figures."""

from cuedrop.reports.figures import PALETTE, drawing, figure_bytes, picture
from cuedrop.reports.pages import render, write_file

__all__ = ["PALETTE", "drawing", "figure_bytes", "picture", "render", "write_file"]
