"""The labelling page, the owner's dashboard and their JSON API."""

from cuedrop.web.server import Server

__all__ = ["Server"]
