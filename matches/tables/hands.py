"""The tables of the games of cards, words and talk."""

from matches.tables.layout import Layout

LAYOUTS: dict[str, Layout] = {}
