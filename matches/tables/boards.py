"""The tables of the games played on a board or with dice."""

from matches.tables.layout import Layout

LAYOUTS: dict[str, Layout] = {}
