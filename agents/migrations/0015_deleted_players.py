from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0014_api_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="deleted",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                help_text="Its account was deleted. Only its matches and ratings are left.",
            ),
        ),
    ]
