from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("competitions", "0004_finals_are_runs")]

    operations = [
        migrations.AddField(
            model_name="phase",
            name="seeding",
            field=models.JSONField(help_text="Each track's finalists, best first.", null=True),
        ),
    ]
