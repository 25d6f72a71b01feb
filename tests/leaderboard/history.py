"""Short ways to give a site a history, and to read its boards."""

from leaderboard.listing import Listing
from leaderboard.standings.refreshing import refresh


def board(name="Nim-v0", **view):
    refresh()
    return {row.name: row for row in Listing(name, **view).rows()}


def split(record, one, other, wins, losses, **options):
    for winner, loser in [(one, other)] * wins + [(other, one)] * losses:
        record(winner, loser, swap=True, **options)
