"""The model card: one page that a board can read, print and sign."""

from cuedrop.projects.exchange.exports.card.page import card_page

__all__ = ["card_page"]
