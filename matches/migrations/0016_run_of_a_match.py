from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0015_solo_outcomes"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="run_id",
            field=models.BigIntegerField(
                help_text="The run whose workers take its turns.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="turn_seconds",
            field=models.FloatField(),
        ),
    ]
