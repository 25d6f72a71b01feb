from typing import Any

from django.db import migrations, models


def add_up_stored_reviews(apps: Any, schema_editor: Any) -> None:
    Move, SeatReview = (apps.get_model("matches", name) for name in ("Move", "SeatReview"))
    for totals in SeatReview.objects.select_related("seat__match__review").iterator(200):
        seat = totals.seat
        by_stand_ins = Move.objects.filter(match=seat.match, by_stand_in=True)
        left_out = set(by_stand_ins.values_list("number", flat=True))
        own = [each for each in seat.match.review.moves if each["seat"] == seat.number]
        totals.regret = sum(each["lost"] for each in own if each["move"] not in left_out) / 2
        totals.save(update_fields=["regret"])


class Migration(migrations.Migration):
    dependencies = [("matches", "0018_totals_always_and_no_rematch_by")]

    operations = [
        migrations.AddField(
            model_name="seatreview",
            name="regret",
            field=models.FloatField(help_text="The expected score that they gave away.", null=True),
        ),
        migrations.AddField(
            model_name="match",
            name="last_move",
            field=models.PositiveIntegerField(help_text="Set if it asks for one move.", null=True),
        ),
        migrations.RunPython(add_up_stored_reviews, migrations.RunPython.noop),
    ]
