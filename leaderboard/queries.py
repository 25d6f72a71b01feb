"""All the hand-written SQL on this app's tables. It is for the steps that every match takes."""

from arena_lib import sql
from leaderboard.maths.skill import Skill
from leaderboard.models import Ladder, Rating, open_ladder

_LADDER_OF_MEMBER = """
    WHERE active AND slug IN (SELECT ladder_id FROM leaderboard_ladder_members WHERE player_id = %s)
    ORDER BY created_at DESC LIMIT 1
"""
_SKILLS = """
    SELECT ladder_id, player_id, game, mu, sigma FROM leaderboard_rating WHERE player_id = ANY(%s)
"""
_OF_PLAYERS = "WHERE ladder_id = %s AND game = %s AND player_id = ANY(%s)"
_CHANGES = "SELECT match_id, seat, mu_before, mu FROM leaderboard_result WHERE match_id = ANY(%s)"


def ladder_of(player_id: int) -> Ladder:
    """Return the newest active ladder that the player belongs to, or else the open ladder."""
    found = sql.load(Ladder, _LADDER_OF_MEMBER, player_id)
    return found[0] if found else open_ladder()


def ratings(ladder: str, game: str, player_ids: list[int]) -> list[Rating]:
    return sql.load(Rating, _OF_PLAYERS, ladder, game, player_ids)


def lock_ratings(ladder: str, game: str, player_ids: list[int]) -> list[Rating]:
    return sql.load(Rating, f"{_OF_PLAYERS} ORDER BY id FOR UPDATE", ladder, game, player_ids)


def skills_of(player_ids: list[int]) -> dict[tuple[str, int, str], Skill]:
    """Return the players' live ratings, by ladder, player and game."""
    rows = sql.run(_SKILLS, player_ids)
    return {(ladder, player, game): Skill(mu, sigma) for ladder, player, game, mu, sigma in rows}


def rating_changes(match_ids: list[int]) -> dict[tuple[int, int], tuple[float, float]]:
    """Return the mu before and after, by match and seat. A match that was not rated has none."""
    rows = sql.run(_CHANGES, match_ids)
    return {(match, seat): (before, after) for match, seat, before, after in rows}
