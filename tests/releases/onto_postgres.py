"""Fill a new Postgres database from a release's backup, with the tables as that release had them.

`arena restore` migrates a backup on SQLite first. This leaves the migrations to run on Postgres,
as they do when a site is upgraded. Run it as `arena shell -c`.
"""

from unittest import mock

from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor

from arena_site.operations import backups


def fill_from(path):
    stored = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}}
    connections.settings["stored"] = connections.configure_settings(stored)["default"]
    applied = MigrationExecutor(connections["stored"]).loader.applied_migrations
    state = MigrationExecutor(connection).migrate(list(dict(sorted(applied)).items()))
    with mock.patch.object(backups, "apps", state.apps):
        backups._copy("stored", "default")
