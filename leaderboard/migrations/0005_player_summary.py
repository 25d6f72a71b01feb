from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("leaderboard", "0004_cited_boards")]

    # The table keeps its name, which processes of the previous release use during an upgrade.
    operations = [
        migrations.AlterModelTable(name="profile", table="leaderboard_profile"),
        migrations.RenameModel(old_name="Profile", new_name="PlayerSummary"),
    ]
