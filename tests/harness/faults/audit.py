"""What must hold after a fault run, read from the database itself."""

from collections import Counter
from typing import Any

import psycopg

from tests.harness.faults.clients import Clients

STORY_SECONDS = 40

_REPLIES = """
    SELECT m.match_id, p.name,
           row_number() OVER (PARTITION BY m.match_id, m.seat ORDER BY m.number), m.reply
    FROM matches_move m
    JOIN matches_seat s ON s.match_id = m.match_id AND s.number = m.seat
    JOIN agents_player p ON p.id = s.player_id WHERE p.kind = 'remote'
"""
_MUST_BE_EMPTY = {
    "Matches that never ended": "SELECT id FROM matches_match WHERE ended_at IS NULL",
    "Matches lost on time or by leaving": """
        SELECT match_id FROM matches_seat WHERE "left" NOT IN ('', 'no_show', 'cut_off')
    """,
    "Matches with a no-show, though every client dials at once": """
        SELECT match_id FROM matches_seat WHERE "left" = 'no_show'
    """,
    "Matches with an invalid move": "SELECT match_id FROM matches_move WHERE invalid <> ''",
    "Matches reported to the admins": "SELECT match_id FROM matches_report",
    "Matches not rated exactly once": """
        SELECT id FROM matches_match m
        WHERE (SELECT count(*) FROM leaderboard_result WHERE match_id = m.id)
           <> CASE status WHEN 'finished' THEN jsonb_array_length(turns) ELSE 0 END
    """,
}
_VOID_ONCE_BEGUN = """
    SELECT id FROM matches_match m WHERE status = 'void'
    AND NOT EXISTS (SELECT FROM matches_seat WHERE match_id = m.id AND NOT joined)
"""
_STATE = """
    SELECT extract(epoch FROM coalesce(ended_at, now())), status, reason, ARRAY(
        SELECT concat_ws(' ', name, "left", node) FROM matches_seat
        JOIN agents_player p ON p.id = player_id WHERE match_id = m.id ORDER BY number
    ) FROM matches_match m
"""
_COUNTS = {
    "finished": "SELECT count(*) FROM matches_match WHERE status = 'finished'",
    "void": "SELECT count(*) FROM matches_match WHERE status = 'void'",
    "void once begun": f"SELECT count(*) FROM ({_VOID_ONCE_BEGUN}) v",
    "across processes": """
        SELECT count(*) FROM matches_seat a JOIN matches_seat b USING (match_id)
        WHERE a.node < b.node
    """,
}
_KINDS = """
    SELECT kind || ' seats', count(*) FROM matches_seat s JOIN agents_player p ON p.id = player_id
    WHERE outcome <> '' GROUP BY kind
"""


def query(site: Any, statement: str) -> list[tuple[Any, ...]]:
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        return database.execute(statement.encode()).fetchall()


def counts(site: Any) -> Counter[str]:
    found = {name: query(site, statement)[0][0] for name, statement in _COUNTS.items()}
    return Counter(found | dict(query(site, _KINDS)))


def violations(site: Any, clients: Clients) -> list[str]:
    stored = {(match, name, turn): reply for match, name, turn, reply in query(site, _REPLIES)}
    found: dict[str, list[Any]] = {
        "Acknowledged moves that are not stored": [
            key for key, reply in clients.acknowledged.items() if stored.get(key) != reply
        ],
        "Moves stored twice or out of turn": [
            key for key, reply in stored.items() if not reply.startswith(f"Turn {key[2]} of ")
        ],
        "Void matches whose clients all reconnected": [
            match for (match,) in query(site, _VOID_ONCE_BEGUN) if match not in clients.deserted
        ],
        **{what: query(site, statement) for what, statement in _MUST_BE_EMPTY.items()},
    }
    wrong = [f"{what}: {cases[:10]}" for what, cases in found.items() if cases]
    named = {case if isinstance(case, int) else case[0] for each in found.values() for case in each}
    wrong += [_story(site, clients, match) for match in sorted(named)[:10]]
    for command, clean in (("verify", " 0 differ, 0 skipped"), ("rerate", "that changed: 0.")):
        if clean not in (said := site.run(command, check=False)).stdout:
            wrong.append(f"arena {command}: {said.stdout}{said.stderr}")
    return wrong


def _story(site: Any, clients: Clients, match: int) -> str:
    """The faults and the clients' messages around the match's end, in seconds from it."""
    ((ended, *state),) = query(site, f"{_STATE} WHERE id = {match}")
    lines = [
        f"  {at - float(ended):+.2f} {what}"
        for at, whose, what in clients.events
        if whose in (None, match) and -STORY_SECONDS < at - float(ended) < STORY_SECONDS / 4
    ]
    return "\n".join([f"Match {match}: {state}", *lines[-60:]])
