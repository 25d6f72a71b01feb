"""Ways to make time pass for a site in another process, so that a test need not wait."""

import sqlite3
import sys
from contextlib import closing
from datetime import timedelta

import psycopg

_FAST_PINGS = """
import arena_site.server.reactor
from daphne.server import Server
from arena_site.cli import main

def run(self, run=Server.run):
    self.ping_interval /= {speed}
    self.ping_timeout /= {speed}
    run(self)

Server.run = run
main()
"""


def with_fast_pings(speed):
    """A `program` for a site, whose ping interval and pong timeout pass `speed` times as fast."""
    return [sys.executable, "-c", _FAST_PINGS.format(speed=speed)]


def advance_match_clock(site, match_id, seconds):
    """Use up that much of one match's time to connect or to move."""
    _move_back(site, seconds, "matches_match", "deadline", f"id = {match_id:d}")


def advance_outage(site, seconds):
    """Make it as if a stopped site had been down for that much longer."""
    _move_back(site, seconds, "matches_match", "deadline")
    _move_back(site, seconds, "matches_pulse", "seen_at")
    _move_back(site, seconds, "matches_node", "seen_at")


def _move_back(site, seconds, table, column, condition="true"):
    update = f"UPDATE {table} SET {column} = {{}} WHERE {condition}"
    if url := site.env.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            changed = database.execute(
                update.format(f"{column} - %s"), [timedelta(seconds=seconds)]
            )
            assert changed.rowcount
        return
    earlier = f"strftime('%Y-%m-%d %H:%M:%f', {column}, ?)"
    with closing(sqlite3.connect(site.folder / "arena.sqlite3", timeout=30)) as database, database:
        assert database.execute(update.format(earlier), [f"-{seconds} seconds"]).rowcount
