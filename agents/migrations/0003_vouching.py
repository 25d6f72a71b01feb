from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0002_model_settings"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="address",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                editable=False,
                help_text="A keyed hash of the network address that it was made from.",
                max_length=32,
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="vouched",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="Matches against it, or against any player of its owner, count as verified.",
            ),
        ),
    ]
