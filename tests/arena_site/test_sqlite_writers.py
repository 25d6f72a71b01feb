"""On SQLite, a writer gives up its turn however its write ends."""

from contextlib import suppress

import pytest
from django.db import DatabaseError, connection, transaction

from arena_lib import sql
from arena_lib.sqlite import base
from matches.models import GameSwitch

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="Postgres has many writers"),
]


def is_taken():
    return base._turns[str(connection.settings_dict["NAME"])].locked()


def test_a_transaction_keeps_the_turn_until_it_commits_and_a_read_takes_none():
    with transaction.atomic():
        GameSwitch.objects.create(game="one")
        with suppress(DatabaseError), transaction.atomic():
            GameSwitch.objects.create(game="one")
        assert is_taken()
    assert not is_taken()
    with connection.turn_for("SELECT 1"):
        assert not is_taken()


@pytest.mark.parametrize("around", [suppress, transaction.atomic])
@pytest.mark.parametrize("run", [sql.run, lambda text: connection.cursor().execute(text)])
def test_a_write_that_fails_gives_up_the_turn(around, run):
    with pytest.raises(DatabaseError), around():
        run("UPDATE nowhere SET anything = 1")
    assert not is_taken()
