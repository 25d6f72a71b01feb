"""Correct the stored results of solo games that are played for a score.

Only a score of 1 was a win, so three hands of five in Blackjack were a loss. And in AgeUp and 2048
a match with no valid move earned a little, which would now be pooled with matches that earn 0.
"""

import math
from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, F, OuterRef, Q, Sum

PARS = {"Blackjack-v0": 0.5, "Set-v0": 0.5, "UltimateTexasHoldem-v0": 0.5, "AgeUp-v0": 0.75}
PAID_FOR_SILENCE = ("AgeUp-v0", "2048-v0")


def _of(family: str) -> Q:
    return Q(game=family) | Q(game__startswith=f"{family}-")


def correct(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model(name).objects.using(schema_editor.connection.alias)

    seats, results = rows("matches.Seat"), rows("leaderboard.Result")
    for family, par in PARS.items():
        for table in (seats, results):
            table.filter(_of(family), reward__gt=par).update(outcome="win")
            table.filter(_of(family), reward=par).update(outcome="draw")
    valid_moves = rows("matches.Move").filter(match=OuterRef("pk"), seat=0, invalid="")
    for family in PAID_FOR_SILENCE:
        silent = rows("matches.Match").filter(_of(family), ~Exists(valid_moves), rated=True)
        for table in (seats, results):
            table.filter(match_id__in=silent.values("pk"), reward__gt=0).update(reward=0)
    for family in {*PARS, *PAID_FOR_SILENCE}:
        for rating in rows("leaderboard.Rating").filter(_of(family)):
            own = {"ladder": rating.ladder_id, "game": rating.game, "player": rating.player_id}
            _add_up(rating, results.filter(**own, counted=True))
    # Every summary is made again, which also brings in any match that one had missed.
    rows("leaderboard.GameSummary").update(fingerprint="")
    rows("leaderboard.Refresh").update(newest_result=-1)


def _add_up(rating: Any, results: Any) -> None:
    sums = results.aggregate(
        wins=Count("pk", filter=Q(outcome="win")),
        draws=Count("pk", filter=Q(outcome="draw")),
        losses=Count("pk", filter=Q(outcome="loss")),
        rewards=Sum("reward"),
        squared_rewards=Sum(F("reward") * F("reward")),
    )
    if sums["rewards"] is None:  # Humanity has no results of its own. The refit adds it up.
        return
    vars(rating).update(sums)
    mean = rating.rewards / rating.games
    margin = 1.96 * math.sqrt(max(0, rating.squared_rewards - rating.rewards * mean) + 1)
    margin /= rating.games
    rating.rating, rating.cautious = mean, mean - margin
    rating.low, rating.high = max(-1, mean - margin), min(1, mean + margin)
    rating.save()


class Migration(migrations.Migration):
    dependencies = [
        ("leaderboard", "0007_archives_and_cited_filters"),
        ("matches", "0014_replaced_processes"),
    ]
    operations = [migrations.RunPython(correct, migrations.RunPython.noop)]
