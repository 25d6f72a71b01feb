from typing import Any

from django.core.management import BaseCommand

from arena_site.operations.preparation import prepare_database
from leaderboard import rebuilding
from leaderboard.models import Rating, Result
from leaderboard.standings.refreshing import refresh


class Command(BaseCommand):
    help = "Work every rating out again from the results. A game's matches wait to end meanwhile."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        pools = {
            pool
            for model in (Result, Rating)
            for pool in model.objects.values_list("game", "ladder").distinct()
        }
        games = {game for game, _ in pools}
        changed = sum(rebuilding.rerate(game, ladder) for game, ladder in sorted(pools))
        refresh(everything=True)
        self.stdout.write(f"Games rated again: {len(games)}. Ratings that changed: {changed}.")
