import logging
from typing import Any

from django.db import migrations
from django.db.models import Q

logger = logging.getLogger("arena.upgrade")

NEVER_ANSWERED = "Its endpoint needs a check. It was saved without one, and has never answered."


def ban_other_versions(apps: Any, schema_editor: Any) -> None:
    """In release 0.2.0, a ban reached only the version that the admin had selected."""
    players = apps.get_model("agents", "Player").objects.using(schema_editor.connection.alias)
    banned = players.filter(banned=True, banned_with_account=False, kind="hosted")
    lineages = {first or pk for pk, first in banned.values_list("pk", "first_version")}
    versions = players.filter(Q(pk__in=lineages) | Q(first_version__in=lineages))
    for player in versions.filter(banned=False):
        logger.warning("%s is now banned, as another version of it was.", player.name)
    versions.update(banned=True, banned_with_account=False)


def erase_retired_keys(apps: Any, schema_editor: Any) -> None:
    """Erase the keys that no match or panel needs. The running site erases the rest in time."""
    database = schema_editor.connection.alias
    panel = apps.get_model("agents", "Panel").objects.using(database).order_by("pk").last()
    playing = apps.get_model("matches", "Seat").objects.using(database).filter(match__ended_at=None)
    endpoints = apps.get_model("agents", "Endpoint").objects.using(database)
    retired = endpoints.filter(player__retired=True).exclude(player__in=playing.values("player"))
    (retired.exclude(player__panels=panel) if panel else retired).update(sealed_key="")


def pause_unchecked_models(apps: Any, schema_editor: Any) -> None:
    """Release 0.2.0 saved a model unchecked if its budget had no room, and the key may be wrong."""
    players, endpoints, calls = (
        apps.get_model("agents", name).objects.using(schema_editor.connection.alias)
        for name in ("Player", "Endpoint", "Call")
    )
    budgeted = players.filter(endpoint__daily_budget__isnull=False, endpoint__default_budget=None)
    for player in budgeted.filter(owner__isnull=False, retired=False, paused_because=""):
        if not calls.filter(player=player, error="").exists():
            players.filter(pk=player.pk).update(paused_because=NEVER_ANSWERED)
            endpoints.filter(pk=player.pk).update(failed_turns=1)
            logger.warning("%s was never checked, so it waits for its owner's Resume.", player.name)


class Migration(migrations.Migration):
    dependencies = [("agents", "0009_default_limits")]

    operations = [
        migrations.RunPython(ban_other_versions, migrations.RunPython.noop),
        migrations.RunPython(erase_retired_keys, migrations.RunPython.noop),
        migrations.RunPython(pause_unchecked_models, migrations.RunPython.noop),
    ]
