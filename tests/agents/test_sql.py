"""Hand-written SQL: where it may be, and the commits that do not wait for the disk."""

import re

import pytest
from django.db import connection, transaction

from agents.models import Player
from arena_lib import sql
from tests.harness.site import ROOT

APPS = ("agents", "arena_site", "competitions", "leaderboard", "matches", "tournaments")


def test_each_app_keeps_its_statements_in_one_module():
    runs_sql = re.compile(r"\bsql\.(run|run_unflushed|value|load|load_joined)\b|RawSQL|\.raw\(")
    files = [path for app in APPS for path in (ROOT / app).rglob("*.py")]
    found = {str(path.relative_to(ROOT)) for path in files if runs_sql.search(path.read_text())}
    assert found == {f"{app}/queries.py" for app in set(APPS) - {"arena_site", "competitions"}}


@pytest.mark.django_db(transaction=True)
def test_later_commits_wait_for_the_disk_again():
    setting = "PRAGMA synchronous" if connection.vendor == "sqlite" else "SHOW synchronous_commit"
    usual, player = sql.value(setting), Player.objects.create(name="one")
    assert usual in (2, "on")

    def describe(text):
        player.description = text
        sql.update([player], "description", flush=False)
        assert (sql.value(setting), Player.objects.get().description) == (usual, text)

    describe("alone")
    with transaction.atomic():
        describe("with others")
