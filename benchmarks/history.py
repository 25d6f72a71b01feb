"""Fill the site's Postgres with made-up finished matches: `benchmarks.history COUNT MOVES`.

200 players, the 18 core games, and the last 60 days. Each match has MOVES moves.
"""

import sys

import django

PLAYERS = 200

_SQL = """
SET session_replication_role = replica;  -- Checking foreign keys row by row takes minutes.
CREATE TEMP TABLE made AS
SELECT n AS id, (%(games)s::text[])[1 + n %% 18] AS game, one,
       (one + 1 + floor(random() * (%(players)s - 1))::int) %% %(players)s AS other,
       now() - interval '60 days' * (1 - n::float / %(count)s) AS at, random() AS luck
FROM (SELECT n, floor(%(players)s * random() ^ 2)::int AS one
      FROM generate_series(1, %(count)s) n) s;

CREATE TEMP TABLE sat AS
SELECT id, game, at, seat, %(first)s + CASE seat WHEN 0 THEN one ELSE other END AS player,
       (seat = 0) = (luck < 1 / (1 + exp((one - other) / 60.0))) AS won, luck < 0.05 AS erred
FROM made, generate_series(0, 1) seat;

INSERT INTO matches_match (id, game, rules_version, seed, status, visibility, rated, is_clean,
    reason, turn_seconds, created_at, ended_at, version, move_count, digest, turns, worker_seats,
    turn_started_at, lease, absent_seats, paced)
SELECT id, game, 1, id, 'finished', 'public', true, true, '', 180, at, at, 1, 0, '', '[0, 0]', '[]',
    at, '', '[]', false FROM made;
SELECT setval('matches_match_id_seq', %(count)s);

INSERT INTO matches_seat (match_id, number, player_id, team, role, joined, socket, "left", outcome,
    game, ended_at)
SELECT id, seat, player, seat, '', true, '', '', CASE WHEN won THEN 'win' ELSE 'loss' END, game, at
FROM sat;

INSERT INTO leaderboard_result (match_id, game, player_id, seat, seats, team, role, rank, reward,
    outcome, counted, moves, invalid_moves, at_fault, witnessed, seconds, mu_before, sigma_before,
    mu, sigma, ended_at)
SELECT id, game, player, seat, 2, seat, '', (NOT won)::int, 2 * won::int - 1,
    CASE WHEN won THEN 'win' ELSE 'loss' END, true, 10, 0, erred AND NOT won, erred AND won, 50,
    25, 1, 30 - (player - %(first)s) / 20.0 + random(), 1, at FROM sat ORDER BY id, seat;

INSERT INTO matches_move (match_id, number, seat, by_stand_in, reply, action, public, invalid,
    why_invalid, fatal, messages, views, seconds, made_at)
SELECT id, number, number %% 2, false, '[1]', '[1]', true, '', '', false, '[]', '{}', 5, at
FROM made, generate_series(1, %(moves)s) number;
RESET session_replication_role;
ANALYZE
"""


def fill(count: int, moves: int) -> None:
    from django.contrib.auth.models import User
    from django.db import connection
    from django.db.models import Avg, Count, Max, Q

    from agents.models import Kind, Player
    from arena_games import catalog
    from leaderboard.models import Rating, Result
    from leaderboard.standings.refreshing import refresh

    User.objects.create_superuser("admin", password="admin")
    players = [Player.objects.create(name=f"p{n}", kind=Kind.REMOTE) for n in range(PLAYERS)]
    values = {"count": count, "moves": moves, "players": PLAYERS, "first": players[0].pk}
    with connection.cursor() as cursor:
        cursor.execute(_SQL, {**values, "games": [game.id for game in catalog.core_games()]})
    sums = Result.objects.values_list("game", "player").annotate(
        Count("id"), won=Count("id", filter=Q(rank=0)), mean=Avg("mu"), last=Max("ended_at")
    )
    for game, player, games, wins, mu, last in sums:
        tallies = {"games": games, "wins": wins, "losses": games - wins, "moves": 10 * games}
        Rating(game=game, player_id=player, mu=mu, sigma=1, played_at=last, **tallies).save()
    refresh()


if __name__ == "__main__":
    django.setup()
    fill(*map(int, sys.argv[1:]))
