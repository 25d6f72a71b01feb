from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0011_totals_and_cuts"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="followers",
            field=models.JSONField(help_text="The processes that hear of its changes.", null=True),
        ),
        migrations.AddField(
            model_name="pulse",
            name="leader",
            field=models.UUIDField(help_text="The process that pairs and sweeps.", null=True),
        ),
    ]
