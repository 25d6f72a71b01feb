from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0007_archives_and_cited_filters")]

    operations = [migrations.AlterModelTable(name="playersummary", table=None)]
