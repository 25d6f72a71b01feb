from typing import Any

from django.db import migrations, models

NOTICE = (
    "Changed {}: deals from mirrored to auto. "
    "A game with secrets or dice gets a new deal for each match."
)
REASON = (
    "The site was upgraded, and mirrored is no longer the default. The organisers may choose it."
)


def stop_mirroring_by_default(apps: Any, schema_editor: Any) -> None:
    """Release 0.2.0 wrote its default into every phase, so a choice cannot be told from it.

    A final that is drawn up keeps its deals. The key is removed, and not set to `auto`, so that a
    process of the old release can still read the definition.
    """
    alias = schema_editor.connection.alias
    competitions = apps.get_model("competitions", "Competition").objects.using(alias)
    for competition in competitions.filter(released_at=None):
        begun = set(competition.phases.exclude(state="pending").values_list("index", flat=True))
        for index, plan in enumerate(competition.defined["phases"]):
            is_final = plan["format"] == "final"
            if plan.get("deals") != "mirrored" or (is_final and index in begun):
                continue
            del plan["deals"]
            if is_final:
                competition.acts.create(
                    by="The site", what=NOTICE.format(plan["name"]), reason=REASON
                )
        competition.save(update_fields=["defined"])


def erase_keys_taken_for_emails(apps: Any, schema_editor: Any) -> None:
    """Release 0.2.0 stored a mistyped key as the model's email. One in capitals now works."""
    players = apps.get_model("agents", "Player").objects.using(schema_editor.connection.alias)
    players.filter(email__iregex="team-([0-9a-f] ?){30}").update(email="")


class Migration(migrations.Migration):
    dependencies = [("competitions", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="key_spelling",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="A hash of the team's key as the entry typed it, if that was not exactly.",
                max_length=64,
            ),
        ),
        migrations.RunPython(stop_mirroring_by_default, migrations.RunPython.noop),
        migrations.RunPython(erase_keys_taken_for_emails, migrations.RunPython.noop),
    ]
