"""All the hand-written SQL on this app's tables. It is for the steps that every match takes."""

from datetime import UTC, datetime

from django.contrib.auth.models import User

from agents.models import Call, Endpoint, Kind, Player
from arena_lib import sql

PLAYER_PARTS: tuple[sql.Part, ...] = (Player, Endpoint, (User, ("is_active",)))
"""All that a turn needs to know of a player, for `sql.load_joined`."""

_CHARGE = "coalesce(cost, assumed_cost)"
_ALL_TIME = datetime(1970, 1, 1, tzinfo=UTC)


def players_by_id(ids: list[int]) -> dict[int, Player]:
    return {player.pk: player for player in sql.load(Player, "WHERE id = ANY(%s)", ids)}


def player_with_token_hash(token_hash: str) -> Player | None:
    found = sql.load(Player, "WHERE token_hash = %s AND NOT token_hash = ''", token_hash)
    return found[0] if found else None


def player_joins(player_id: str, *aliases: str) -> str:
    """Return the joins of `PLAYER_PARTS` under three aliases, given the SQL of a player's id."""
    player, endpoint, owner = aliases
    return f"""
        LEFT JOIN agents_player {player} ON {player}.id = {player_id}
        LEFT JOIN agents_endpoint {endpoint} ON {endpoint}.player_id = {player}.id
        {sql.left_join(Player, "owner", player, owner)}
    """


def assembled(
    player: Player | None, endpoint: Endpoint | None, owner: User | None
) -> Player | None:
    """Return the player with its endpoint and its owner attached, so that neither needs a query."""
    if player and endpoint:
        player.endpoint = endpoint
    if player and owner:
        player.owner = owner
    return player


def players_of_owner(owner_id: int) -> list[int]:
    """Return the ids of an account's players, without the contestants of its runs."""
    own = f"SELECT id FROM agents_player WHERE owner_id = %s AND kind <> '{Kind.VARIANT}'"
    return [pk for (pk,) in sql.run(own, owner_id)]


def players_of_address(address: str) -> list[int]:
    return [pk for (pk,) in sql.run("SELECT id FROM agents_player WHERE address = %s", address)]


def lock_player(player_id: int) -> None:
    sql.run("SELECT 1 FROM agents_player WHERE id = %s FOR NO KEY UPDATE", player_id)


def refresh_state(player: Player) -> None:
    """Reload the fields that decide whether and where it may queue."""
    statement = "SELECT banned, retired, paused_because, entered FROM agents_player WHERE id = %s"
    (state,) = sql.run(statement, player.pk)
    player.banned, player.retired, player.paused_because, player.entered = state


def token_hashes(ids: list[int]) -> dict[int, str]:
    """Return each player's current token hash. Banned players are left out."""
    statement = "SELECT id, token_hash FROM agents_player WHERE id = ANY(%s) AND NOT banned"
    return dict(sql.run(statement, ids))


def costs_in_match(match_id: int) -> dict[int, float | None]:
    """Return what each player's calls cost in the match, or None if no call has a known cost."""
    statement = (
        "SELECT player_id, sum(cost) FROM agents_call WHERE match_id = %s GROUP BY player_id"
    )
    return dict(sql.run(statement, match_id))


def charged(lineage: int, since: datetime | None, without: int | None = None) -> float:
    """Return what a budget counts for its calls since then, leaving out the call with this id."""
    statement = f"""
        SELECT coalesce(sum({_CHARGE}), 0) FROM agents_call
        WHERE lineage = %s AND started_at >= %s AND id <> %s
    """
    return float(sql.value(statement, lineage, since or _ALL_TIME, without or 0))


def highest_recent_charge(player: Player, calls: int, prompt_token_price: float) -> float:
    """Return the highest charge of the model's last so many answers, apart from their prompts."""
    own, order = "lineage", "started_at"
    if player.kind == Kind.VARIANT:  # Its calls are recorded under its run.
        own, order = "player_id", "id"
    statement = f"""
        SELECT coalesce(max(charge - prompt_tokens * %s), 0) FROM (
            SELECT {_CHARGE} AS charge, prompt_tokens FROM agents_call
            WHERE {own} = %s AND {_CHARGE} > 0 AND prompt_tokens IS NOT NULL
            AND completion_tokens IS NOT NULL ORDER BY {order} DESC LIMIT {calls}
        ) recent
    """
    whose = player.pk if player.kind == Kind.VARIANT else player.lineage
    return float(sql.value(statement, float(prompt_token_price), whose))


def shorter_prompts_with_no_fewer_tokens(call: Call) -> list[tuple[int, int]]:
    """Return the tokens and length of each shorter prompt that had at least this call's tokens.

    Only the same model's prompts in the same match count.
    """
    statement = """
        SELECT prompt_tokens, prompt_length FROM agents_call
        WHERE match_id = %s AND player_id + 0 = %s AND prompt_length < %s AND prompt_tokens >= %s
    """  # The "+ 0" keeps Postgres from reading the index of all the player's calls.
    return sql.run(statement, call.match_id, call.player_id, call.prompt_length, call.prompt_tokens)
