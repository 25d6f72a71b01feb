from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0015_deleted_players"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="tools",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It has said that it plays with tools. Only an admin can clear this.",
            ),
        ),
    ]
