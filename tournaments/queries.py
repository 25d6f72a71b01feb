"""All the hand-written SQL on this app's tables. It is for the turns of a run's matches."""

from agents.queries import PLAYER_PARTS, assembled, player_joins
from arena_lib import sql
from tournaments.models import Contestant, Fixture, Run

_OF_A_RUN = ("profile", "status", "host", "problems")
_CONTESTANT = f"""
    {player_joins("a.player_id", *"bcd")} {player_joins("a.model_id", *"efg")}
    WHERE a.run_id = %s AND a.name = %s
"""


def fixture_of(match_id: int) -> Fixture | None:
    """Return the match's fixture, with as much of its run as a turn needs."""
    clause = f"{sql.left_join(Fixture, 'run', 'a', 'b')} WHERE a.match_id = %s"
    if not (rows := sql.load_joined((Fixture, (Run, _OF_A_RUN)), clause, match_id)):
        return None
    fixture: Fixture = rows[0][0]
    fixture.run = rows[0][1]
    return fixture


def contestant(run: Run, name: str) -> Contestant:
    """Return a contestant with its player and its stored model loaded."""
    parts = (Contestant, *PLAYER_PARTS, *PLAYER_PARTS)
    (row,) = sql.load_joined(parts, _CONTESTANT, run.pk, name)
    found: Contestant = row[0]
    found.run, found.player = run, assembled(*row[1:4]) or found.player
    found.model = assembled(*row[4:])
    return found


def lock_budget(run: Run) -> None:
    """Lock the run's first contestant. The run's own row is locked for longer, by its events."""
    first = "SELECT 1 FROM tournaments_contestant WHERE run_id = %s ORDER BY id LIMIT 1"
    sql.run(f"{first} FOR NO KEY UPDATE", run.pk)
