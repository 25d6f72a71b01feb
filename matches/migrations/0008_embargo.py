from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0007_parties_and_guests"),
    ]

    operations = [
        migrations.AlterField(
            model_name="match",
            name="visibility",
            field=models.CharField(
                choices=[("public", "Public"), ("private", "Private"), ("embargoed", "Embargoed")],
                default="public",
                max_length=10,
            ),
        ),
    ]
