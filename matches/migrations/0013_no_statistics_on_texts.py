"""Postgres sorts a sample of every column when it analyses a table. No query filters on these.

Sorting the moves' JSON took a core for seconds each minute, and held up play.
"""

from typing import Any

from django.db import migrations

COLUMNS = {
    "matches_move": ("reply", "action", "why_invalid", "messages", "views"),
    "matches_match": ("digest", "turns", "written", "followers", "worker_seats", "absent_seats"),
    "matches_sentprompt": ("rest",),
}


def skip_statistics(apps: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        for table, columns in COLUMNS.items():
            changes = ", ".join(f"ALTER {column} SET STATISTICS 0" for column in columns)
            editor.execute(f"ALTER TABLE {table} {changes}")


class Migration(migrations.Migration):
    dependencies = [("matches", "0012_followers_and_leader")]

    operations = [migrations.RunPython(skip_statistics, migrations.RunPython.noop)]
