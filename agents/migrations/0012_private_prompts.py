from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0011_look_alike_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="prompt_is_public",
            field=models.BooleanField(
                db_default=False,
                default=False,
                editable=False,
                help_text="Anybody may read its system prompt and template in its ended matches.",
            ),
        ),
    ]
