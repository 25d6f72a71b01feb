"""From standings in single games to a board that spans several."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from leaderboard.models import Standing


def chance(rating: float) -> float:
    """Of beating the game's average player."""
    return (1 + math.tanh(rating / 2)) / 2


def combine(
    board: str, weights: Mapping[str, float], standings: Iterable[Standing]
) -> list[Standing]:
    """A weighted mean of chances, out of 100, in which a game that was not played scores nothing.

    So one game is worth only its own share, however well or often it is played.
    """
    by_player = defaultdict(list)
    played = set()
    for standing in standings:
        if standing.board in weights:
            by_player[standing.player_id].append(standing)
            played.add(standing.board)
    whole = sum(weights[game] for game in played)
    rows = []
    for player, own in by_player.items():
        row = Standing(board=board, clean_only=own[0].clean_only, player_id=player)
        for each in own:
            row.add(vars(each), each.played_at)
        shares = [(weights[each.board] / whole, each) for each in own if each.connected]
        row.coverage, row.connected = sum(share for share, _ in shares), bool(shares)
        row.rating = 100 * sum(share * chance(each.rating) for share, each in shares)
        # Games are fitted apart, so their errors add in quadrature.
        below = (share * (chance(each.rating) - chance(each.low)) for share, each in shares)
        above = (share * (chance(each.high) - chance(each.rating)) for share, each in shares)
        row.low = row.cautious = row.rating - 100 * math.hypot(*below)
        row.high = row.rating + 100 * math.hypot(*above)
        rows.append(row)
    return rows
