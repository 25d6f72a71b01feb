from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0013_no_statistics_on_texts"),
    ]

    operations = [
        migrations.AddField(
            model_name="node",
            name="replaced",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Another has started since it stopped."
            ),
        ),
    ]
