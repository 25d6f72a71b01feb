from typing import Any

from django.db import migrations
from django.db.models import Exists, Max, OuterRef, Subquery

MATCHES_A_BATCH = 5_000


def copy_ends(apps: Any, schema_editor: Any) -> None:
    """Each batch is its own transaction, so a site that is running meanwhile is not held up."""
    matches = apps.get_model("matches", "Match").objects.exclude(ended_at=None)
    seats = apps.get_model("matches", "Seat").objects.filter(ended_at=None)
    own = matches.filter(pk=OuterRef("match_id"))
    for first in range(0, (matches.aggregate(last=Max("pk"))["last"] or 0) + 1, MATCHES_A_BATCH):
        last = first + MATCHES_A_BATCH - 1
        batch = seats.filter(Exists(own), match_id__gte=first, match_id__lte=last)
        batch.update(game=Subquery(own.values("game")), ended_at=Subquery(own.values("ended_at")))


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("matches", "0005_seats_by_end")]

    operations = [migrations.RunPython(copy_ends, migrations.RunPython.noop)]
