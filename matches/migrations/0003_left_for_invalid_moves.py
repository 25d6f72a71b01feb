from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0002_sent_prompts"),
    ]

    operations = [
        migrations.AlterField(
            model_name="seat",
            name="left",
            field=models.CharField(
                blank=True,
                choices=[
                    ("resigned", "resigned"),
                    ("timed_out", "ran out of time"),
                    ("failed", "got no reply from its endpoint"),
                    ("no_show", "never connected"),
                    ("invalid", "made too many invalid moves"),
                ],
                max_length=10,
            ),
        ),
    ]
