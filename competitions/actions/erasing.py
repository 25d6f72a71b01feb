"""Taking a deleted account out of competitions. Its entries keep their results and places."""

import gzip
import json
from contextlib import suppress

from django.contrib.auth.models import User

from agents.erasing import Renamings, with_neutral_names
from competitions.actions import entries
from competitions.models import Act, Competition, Entry, Member, RefusedError, Standings

A_DELETED_ACCOUNT = "a deleted account"


def leave_all(account: User, renamings: Renamings) -> None:
    """Remove an account from every competition. Call this while it still has its username."""
    own = Entry.objects.filter(player__owner=account)
    for entry in own.running():
        with suppress(RefusedError):  # A finalist forfeits what it does not play.
            entries.withdraw(entry)
    for table in Standings.objects.filter(phase__competition__in=own.values("team__competition")):
        contest = with_neutral_names(json.loads(gzip.decompress(table.data)), renamings)
        table.data = gzip.compress(json.dumps(contest).encode(), 1)
        table.rows = with_neutral_names(table.rows, renamings)
        table.save(update_fields=["data", "rows"])
    Member.objects.filter(user=account).delete()
    Competition.organisers.through.objects.filter(user=account).delete()
    Act.objects.filter(by=account.username).update(by=A_DELETED_ACCOUNT)
