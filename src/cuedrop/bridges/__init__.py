"""Labelling inside other tools."""

from cuedrop.bridges.label_studio.api import OutageError
from cuedrop.bridges.label_studio.bridge import LabelStudioBridge, Standing

__all__ = ["LabelStudioBridge", "OutageError", "Standing"]
