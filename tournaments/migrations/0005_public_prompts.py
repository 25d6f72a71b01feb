"""Keep showing the prompts of stored runs, except those that nobody chose to publish."""

from typing import Any

from django.db import migrations

from arena_games.prompts import DEFAULT_SYSTEM_PROMPT


def mark_public_prompts(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    contestants = apps.get_model("agents", "Player").objects.using(alias).filter(kind="variant")
    for run in apps.get_model("tournaments", "Run").objects.using(alias).iterator():
        was_asked = run.kind not in ("league", "fork")
        names = [
            f"Run #{run.pk} {each['name']}"
            for each in (*run.profile.get("profiles", ()), *run.profile.get("fillers", ()))
            if (was_asked and each["name"] not in run.setting.get("hosted", {}))
            or (
                each.get("system_prompt") in (None, DEFAULT_SYSTEM_PROMPT)
                and not each.get("template")
            )
        ]
        contestants.filter(name__in=names).update(prompt_is_public=True)
        contestants.filter(first_version__name__in=names).update(prompt_is_public=True)


class Migration(migrations.Migration):
    dependencies = [("agents", "0012_private_prompts"), ("tournaments", "0004_leagues_and_forks")]

    operations = [migrations.RunPython(mark_public_prompts, migrations.RunPython.noop)]
