"""Prepared statements on this app's tables, for the steps that every match takes."""

from agents.models import Endpoint, Kind, Player
from arena_lib import sql

_STATE = "SELECT banned, retired, paused_because, entered FROM agents_player WHERE id = %s"
_TOKEN_HASHES = "SELECT id, token_hash FROM agents_player WHERE id = ANY(%s) AND NOT banned"
_COSTS = "SELECT player_id, sum(cost) FROM agents_call WHERE match_id = %s GROUP BY player_id"


def players_by_id(ids: list[int]) -> dict[int, Player]:
    return {player.pk: player for player in sql.load(Player, "WHERE id = ANY(%s)", ids)}


def player_with_endpoint(player_id: int) -> Player:
    player = players_by_id([player_id])[player_id]
    if player.kind == Kind.HOSTED:
        (player.endpoint,) = sql.load(Endpoint, "WHERE player_id = %s", player_id)
    return player


def refresh_state(player: Player) -> None:
    """Reload the fields that decide whether and where it may queue."""
    (state,) = sql.run(_STATE, player.pk)
    player.banned, player.retired, player.paused_because, player.entered = state


def token_hashes(ids: list[int]) -> dict[int, str]:
    """Each player's current token hash. Banned players are left out."""
    return dict(sql.run(_TOKEN_HASHES, ids))


def costs_in_match(match_id: int) -> dict[int, float | None]:
    """What each player's model calls cost in the match, or None if no call has a known cost."""
    return dict(sql.run(_COSTS, match_id))
