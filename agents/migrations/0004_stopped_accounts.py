from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0003_vouching"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="banned_with_account",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                help_text="Restoring its owner's account lifts the ban.",
            ),
        ),
    ]
