from typing import Any

from django.db import migrations
from django.db.models import Exists, Func, IntegerField, Max, OuterRef, Subquery, Sum

MATCHES_A_BATCH = 2_000


def complete(apps: Any, schema_editor: Any) -> None:
    """Each batch is its own transaction, so a site that is running meanwhile is not held up."""
    database = schema_editor.connection
    matches, seats, moves = (
        apps.get_model("matches", name).objects.using(database.alias)
        for name in ("Match", "Seat", "Move")
    )
    for first in range(0, (matches.aggregate(last=Max("pk"))["last"] or 0) + 1, MATCHES_A_BATCH):
        ids = (first, first + MATCHES_A_BATCH - 1)
        _copy_ends(matches, seats.filter(match__id__range=ids))
        _count_bytes(matches.filter(pk__range=ids, written__isnull=True), moves, database.vendor)


def _copy_ends(matches: Any, seats: Any) -> None:
    """An earlier migration missed restored backups, and what 0.1.0 wrote during an upgrade."""
    own = matches.exclude(ended_at=None).filter(pk=OuterRef("match_id"))
    seats.filter(Exists(own), ended_at=None).update(
        game=Subquery(own.values("game")), ended_at=Subquery(own.values("ended_at"))
    )


def _count_bytes(uncounted: Any, moves: Any, vendor: str) -> None:
    size = "LENGTH(CAST(%(expressions)s AS BLOB))"
    if vendor == "postgresql":
        size = "OCTET_LENGTH(%(expressions)s)"
    totals = {
        f"{text}_bytes": Sum(Func(text, template=size, output_field=IntegerField()))
        for text in ("reply", "action")
    }
    if not (found := list(uncounted.only("turns"))):
        return
    by_seat = moves.filter(match__in=uncounted).order_by().values_list("match", "seat")
    written = {(match, seat): sizes for match, seat, *sizes in by_seat.annotate(**totals)}
    for match in found:
        match.written = [written.get((match.pk, seat), [0, 0]) for seat in range(len(match.turns))]
    uncounted.bulk_update(found, ["written"], batch_size=200)


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("matches", "0016_run_of_a_match")]

    operations = [migrations.RunPython(complete, migrations.RunPython.noop)]
