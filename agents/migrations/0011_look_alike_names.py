from typing import Any

from django.conf import settings
from django.db import migrations, models

from agents.names import is_reserved, skeletons


def store_skeletons(apps: Any, schema_editor: Any) -> None:
    """Store each name's skeletons. Players whose names look alike all keep them."""
    players = apps.get_model("agents", "Player").objects.using(schema_editor.connection.alias)
    seen: set[tuple[int, str]] = set()
    named = [
        player for player in players.only("name").order_by("pk") if not is_reserved(player.name)
    ]
    for player in named:
        player.skeleton, player.lower_skeleton = hashes = skeletons(player.name).hashed()
        player.shares_skeleton = not seen.isdisjoint(enumerate(hashes))
        seen.update(enumerate(hashes))
    players.bulk_update(named, ["skeleton", "lower_skeleton", "shares_skeleton"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0010_bans_and_keys"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="former_name",
            field=models.CharField(
                db_default="",
                default="",
                editable=False,
                help_text="What it was called until the operator took that name.",
                max_length=100,
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="lower_skeleton",
            field=models.CharField(db_default="", default="", editable=False, max_length=32),
        ),
        migrations.AddField(
            model_name="player",
            name="rename_unseen",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="player",
            name="shares_skeleton",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                help_text="Its name looks like another's, and is from before that was refused.",
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="skeleton",
            field=models.CharField(db_default="", default="", editable=False, max_length=32),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    models.Q(("skeleton", ""), _negated=True), ("shares_skeleton", False)
                ),
                fields=("skeleton",),
                name="one_player_a_skeleton",
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    models.Q(("lower_skeleton", ""), _negated=True), ("shares_skeleton", False)
                ),
                fields=("lower_skeleton",),
                name="one_player_a_lower_skeleton",
            ),
        ),
        migrations.RunPython(store_skeletons, migrations.RunPython.noop),
    ]
