from typing import Any

from django.db import migrations


def name_the_prompt(apps: Any, schema_editor: Any) -> None:
    """The default is now `compact`. A run that is resumed must go on as it began."""
    runs = apps.get_model("tournaments", "Run").objects.using(schema_editor.connection.alias)
    for run in runs.only("profile"):
        for variant in run.profile.get("profiles", ()):
            if not variant.get("bot"):
                variant.setdefault("prompt", "log")
        run.save(update_fields=["profile"])


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial")]

    operations = [migrations.RunPython(name_the_prompt, migrations.RunPython.noop)]
