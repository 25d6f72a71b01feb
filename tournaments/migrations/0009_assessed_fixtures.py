from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0008_finals_are_runs")]

    operations = [
        migrations.AddField(
            model_name="fixture",
            name="position",
            field=models.JSONField(
                help_text="If it asks for only one move, the actions that come before that.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="fixture",
            name="assessment",
            field=models.JSONField(help_text="In a suite, what its ended match showed.", null=True),
        ),
        migrations.AddField(
            model_name="fixture",
            name="assessed_until",
            field=models.DateTimeField(help_text="Set while a worker assesses it.", null=True),
        ),
    ]
