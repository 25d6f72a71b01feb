import sqlite3
from contextlib import closing

import pytest

from tests.harness.blanks import blank_sqlite
from tests.harness.site import arena, environment

PREPARE = "from arena_site.operations.preparation import prepare_database; prepare_database()"


def described(folder):
    """Return each table's columns, keys, indexes and number of rows, and the ladders."""
    arena(environment(folder), "shell", "-v0", "-c", PREPARE)
    with closing(sqlite3.connect(folder / "arena.sqlite3")) as database:

        def rows(query):
            return database.execute(query).fetchall()

        return rows("SELECT slug, name FROM leaderboard_ladder"), {
            table: (
                sorted(row[1:] for row in rows(f"PRAGMA table_info({table})")),
                sorted(row[2:5] for row in rows(f"PRAGMA foreign_key_list({table})")),
                sorted(
                    (
                        unique,
                        partial,
                        [row[2] or "" for row in rows(f"PRAGMA index_info('{name}')")],
                    )
                    for _, name, unique, _, partial in rows(f"PRAGMA index_list({table})")
                ),
                rows(f"SELECT count(*) FROM {table}"),
            )
            for (table,) in rows(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
            )
        }


@pytest.mark.server
def test_a_new_database_is_the_same_as_one_that_went_through_every_migration(tmp_path):
    blank_sqlite(tmp_path / "migrated")
    assert described(tmp_path / "new") == described(tmp_path / "migrated")
