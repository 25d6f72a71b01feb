"""All the hand-written SQL on this app's tables. It is for the steps that every match takes."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from agents.queries import PLAYER_PARTS, assembled, player_joins
from arena_lib import sql
from matches.models import Left, Match, Move, Node, Seat, SentPrompt, Ticket

# Matches and their moves

_POSITION = (
    *("version", "move_count", "digest", "to_move", "turns", "written"),
    *("turn_started_at", "deadline", "task_due", "lease"),
)
_ADVANCE_AND_STORE = f"""
    WITH won AS (
        {sql.update_from_json(Match, _POSITION)} AND old.version = given.version - 1
        AND old.id = ANY(ARRAY(
            SELECT id FROM matches_match WHERE id = ANY(%s) FOR NO KEY UPDATE SKIP LOCKED
        ))
        RETURNING old.id
    )
    {sql.insert_from_json(Move)} WHERE match_id IN (SELECT id FROM won) RETURNING match_id
"""
_WAIT_ADVANCE_AND_STORE = _ADVANCE_AND_STORE.replace("SKIP LOCKED", "")


def match(match_id: int) -> Match:
    return sql.load(Match, "WHERE id = %s", match_id)[0]


_ON_TURN = f"""
    LEFT JOIN matches_seat b ON b.match_id = a.id AND b.number = a.to_move
    {player_joins("coalesce(b.stand_in_id, b.player_id)", *"cde")} WHERE a.id = %s
"""


def match_and_seat_on_turn(match_id: int) -> tuple[Match, Seat | None]:
    """Return the match, and its seat on turn with whoever plays it. The judges have no seat."""
    ((found, seat, *player),) = sql.load_joined((Match, Seat, *PLAYER_PARTS), _ON_TURN, match_id)
    if seat:
        setattr(seat, "stand_in" if seat.stand_in_id else "player", assembled(*player))
    return found, seat


def matches(ids: list[int]) -> list[Match]:
    return sql.load(Match, "WHERE id = ANY(%s)", ids)


def lock_matches(ids: list[int]) -> list[Match]:
    return sql.load(Match, "WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE", ids)


def due_matches(deadlines_until: datetime, tasks_until: datetime) -> list[Match]:
    due = "WHERE ended_at IS NULL AND (deadline < %s OR task_due < %s)"
    return sql.load(Match, due, deadlines_until, tasks_until)


def versions(ids: list[int]) -> list[tuple[int, int, bool]]:
    """Return each match's id, its version, and whether its deadline has passed."""
    statement = "SELECT id, version, deadline < %s FROM matches_match WHERE id = ANY(%s)"
    return sql.run(statement, timezone.now(), ids)


def seats_of(of: Match) -> list[Seat]:
    return seats_of_each([of.pk])[of.pk]


def seats_of_each(match_ids: list[int]) -> dict[int, list[Seat]]:
    seats = defaultdict(list)
    for seat in sql.load(Seat, "WHERE match_id = ANY(%s) ORDER BY number", match_ids):
        seats[seat.match_id].append(seat)
    return seats


def mark_as_left(match_id: int, seat: int, why: Left) -> bool:
    """Record why a seat left, and return False if it had left already."""
    statement = """
        UPDATE matches_seat SET "left" = %s WHERE match_id = %s AND number = %s AND "left" = ''
        RETURNING id
    """
    return bool(sql.run(statement, str(why), match_id, seat))


def moves_of(of: Match, after: int, columns: tuple[str, ...]) -> list[Move]:
    """Return the moves after that number, up to the last that this copy of the match has."""
    between = "WHERE match_id = %s AND number > %s AND number <= %s ORDER BY number"
    return sql.load(Move, between, of.pk, after, of.move_count, only=columns)


def openings(match_ids: list[int]) -> list[Move]:
    return sql.load(Move, "WHERE match_id = ANY(%s) AND number = 0", match_ids)


def move_statistics(match_ids: list[int]) -> list[tuple[Any, ...]]:
    """Return each seat's match, number, own moves, invalid moves, fatal ones, and seconds."""
    statement = """
        SELECT match_id, seat, count(*), count(*) FILTER (WHERE invalid <> ''),
               count(*) FILTER (WHERE fatal), sum(seconds)
        FROM matches_move WHERE match_id = ANY(%s) AND seat IS NOT NULL AND NOT by_stand_in
        GROUP BY match_id, seat
    """
    return sql.run(statement, match_ids)


def save_moves(advanced: Sequence[Match], moves: Sequence[Move], *, wait: bool) -> set[int]:
    """Store each match's move and new position, unless the match changed since it was loaded.

    Returns the ids of those that were stored. Without `wait`, a locked match is not stored.
    """
    ids = [each.pk for each in advanced]
    for each in advanced:
        each.version += 1
    if connection.vendor == "postgresql":
        positions = sql.as_json(advanced, ("id", *_POSITION))
        statement = _WAIT_ADVANCE_AND_STORE if wait else _ADVANCE_AND_STORE
        rows = sql.run(statement, positions, ids, sql.as_json(moves, sql.columns(Move)))
        return {match_id for (match_id,) in rows}
    with transaction.atomic(savepoint=False):  # SQLite cannot update inside WITH.
        stored = dict(sql.run("SELECT id, version FROM matches_match WHERE id = ANY(%s)", ids))
        won = {each.pk for each in advanced if stored.get(each.pk) == each.version - 1}
        sql.update([each for each in advanced if each.pk in won], *_POSITION)
        sql.insert(*(move for move in moves if move.match_id in won))
    return won


# Workers' turns


def restart_turn(turn: Match, lease_ends: datetime | None) -> bool:
    """Store this copy's clock and lease, and return False if the turn is over or is leased."""
    statement = """
        UPDATE matches_match
        SET turn_started_at = %s, deadline = %s, lease = %s, task_due = coalesce(%s, task_due)
        WHERE id = %s AND move_count = %s AND ended_at IS NULL AND lease = ''
        AND task_due IS NOT NULL RETURNING id
    """
    clock = turn.turn_started_at, turn.deadline
    return bool(
        sql.run_unflushed(statement, *clock, turn.lease, lease_ends, turn.pk, turn.move_count)
    )


def renew_leases(until: datetime, held: list[tuple[int, str]]) -> None:
    statement = """
        UPDATE matches_match SET task_due = %s WHERE id IN (
            SELECT id FROM matches_match WHERE id = ANY(%s) AND lease = ANY(%s)
            FOR NO KEY UPDATE SKIP LOCKED
        )
    """
    sql.run(statement, until, [pk for pk, _ in held], [token for _, token in held])


def prompts_between(match_id: int, seat: int, after: int, before: int) -> list[SentPrompt]:
    between = """
        WHERE match_id = %s AND seat = %s AND move_number > %s AND move_number < %s
        ORDER BY move_number
    """
    return sql.load(SentPrompt, between, match_id, seat, after, before, only=("shared", "rest"))


def store_prompt(match_id: int, move_number: int, seat: int, shared: int, rest: str) -> None:
    """Store or replace a move's prompt. A turn is asked again after a crash, or made shorter."""
    statement = """
        INSERT INTO matches_sentprompt (match_id, move_number, seat, shared, rest)
        VALUES (%s, %s, %s, %s, %s) ON CONFLICT (match_id, move_number)
        DO UPDATE SET shared = excluded.shared, rest = excluded.rest RETURNING id
    """
    sql.run_unflushed(statement, match_id, move_number, seat, shared, rest)


# Tickets

_WAITING = "match_id IS NULL AND expires_at > %s"
_COUNT_WAITING = f"SELECT count(*) FROM matches_ticket WHERE {_WAITING}"
_OPEN = "FROM matches_match m WHERE ended_at IS NULL AND run_id IS NULL"


def waiting_tickets() -> list[Ticket]:
    return sql.load(Ticket, f"WHERE {_WAITING}", timezone.now())


def count_waiting_in(party: str) -> int:
    return int(sql.value(f"{_COUNT_WAITING} AND party = %s", timezone.now(), party))


def count_open_or_coming() -> int:
    """Count the queue's open matches, and a further one for every two waiting tickets."""
    return int(sql.value(f"SELECT count(*) + ({_COUNT_WAITING}) / 2 {_OPEN}", timezone.now()))


def count_places_held(players: list[int]) -> int:
    """Count the players' waiting tickets, and their seats in open matches."""
    # With a join in place of the subquery, Postgres goes through every open match.
    statement = f"""
        SELECT ({_COUNT_WAITING} AND player_id = ANY(%s)) + (
            SELECT count(*) FROM matches_seat s WHERE player_id = ANY(%s) AND ended_at IS NULL
            AND (SELECT ended_at FROM matches_match WHERE id = s.match_id) IS NULL
        )
    """
    return int(sql.value(statement, timezone.now(), players, players))


def tickets_and_absence(player_id: int) -> tuple[int, bool]:
    """Return how many tickets the player has waiting, and whether it ever missed a match."""
    absent = """EXISTS (SELECT 1 FROM matches_seat WHERE player_id = %s AND "left" = '{}')"""
    statement = f"""
        SELECT ({_COUNT_WAITING} AND player_id = %s),
        {absent.format(Left.NO_SHOW)} OR {absent.format(Left.CUT_OFF)}
    """
    ((held, was_absent),) = sql.run(statement, timezone.now(), *[player_id] * 3)
    return held, was_absent


def recent_seats(player_id: int, count: int) -> set[tuple[int, int]]:
    """Return the player id and match id of every seat in this player's last `count` matches."""
    statement = """
        SELECT player_id, match_id FROM matches_seat WHERE match_id IN (
            SELECT match_id FROM matches_seat WHERE player_id = %s ORDER BY match_id DESC LIMIT {}
        )
    """
    return set(sql.run(statement.format(count), player_id))


def is_played_without(player_id: int, games: list[str]) -> bool:
    statement = f"""
        SELECT 1 {_OPEN} AND game = ANY(%s)
        AND NOT EXISTS (SELECT 1 FROM matches_seat WHERE match_id = m.id AND player_id = %s) LIMIT 1
    """
    return bool(sql.run(statement, games, player_id))


def lock_tickets(ids: list[int]) -> set[tuple[int, int, int | None]]:
    """Lock the tickets, and return the id, the player and the match of each."""
    columns = "SELECT id, player_id, match_id FROM matches_ticket"
    return set(sql.run(f"{columns} WHERE id = ANY(%s) ORDER BY id FOR UPDATE", ids))


def match_of_ticket(ticket_id: int) -> Match | None:
    given = "WHERE id = (SELECT match_id FROM matches_ticket WHERE id = %s)"
    return next(iter(sql.load(Match, given, ticket_id)), None)


def games_switched_off() -> set[str]:
    return {game for (game,) in sql.run("SELECT game FROM matches_gameswitch WHERE NOT enabled")}


# Heartbeats


def node(node_id: uuid.UUID) -> Node | None:
    return next(iter(sql.load(Node, "WHERE id = %s", node_id)), None)
