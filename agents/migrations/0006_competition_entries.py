from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0005_ban_deactivated_accounts"),
    ]

    operations = [
        migrations.AddField(
            model_name="endpoint",
            name="frozen",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                help_text="It is in a final, so the settings that decide its play cannot change.",
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="entered",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                help_text="It is in a competition, and plays nowhere else until that is released.",
            ),
        ),
    ]
