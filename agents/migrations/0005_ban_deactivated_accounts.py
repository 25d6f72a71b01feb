from typing import Any

from django.conf import settings
from django.db import migrations


def ban_their_players(apps: Any, schema_editor: Any) -> None:
    """In release 0.1.0, deactivating an account left its players in play."""
    players = apps.get_model("agents", "Player").objects.using(schema_editor.connection.alias)
    players.filter(owner__is_active=False, banned=False).update(
        banned=True, banned_with_account=True
    )


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0004_stopped_accounts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [migrations.RunPython(ban_their_players, migrations.RunPython.noop)]
