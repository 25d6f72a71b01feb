from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from agents import house, judges
from agents.models import Call, Player
from arena_games import catalog
from arena_lib import money
from arena_site.management import model_options
from arena_site.operations.preparation import prepare_database
from matches.actions import retiring
from matches.judging import availability, panels


class Command(BaseCommand):
    help = "Name the models that judge and host games such as Debate. With no name, show them."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("models", nargs="*", metavar="NAME", help="as given to add-model")
        model_options.add_budget_flag(parser, "for the whole panel")
        parser.add_argument("--off", action="store_true", help="start no more judged matches")

    def handle(
        self, *args: Any, models: list[str], daily_budget: float | None, **options: Any
    ) -> None:
        if options["off"] and (models or daily_budget is not None):
            raise CommandError("--off takes no names and no budget.")
        prepare_database()
        earlier = judges.latest()
        if options["off"]:
            panels.dismiss()
        elif models or daily_budget is not None:
            named = [*dict.fromkeys(map(_model, models))] or (earlier.judges if earlier else [])
            _refuse_erased(named, earlier)
            if daily_budget is None and earlier and set(named) == set(earlier.judges):
                panel = earlier.panel
                daily_budget = model_options.UNLIMITED if panel.unlimited else panel.daily_budget
            try:
                archives = panels.appoint(named, daily_budget)
            except panels.PanelRefusedError as error:
                raise CommandError(error) from None
            for ladder in archives:
                self.stdout.write(
                    f"The earlier panel's ratings are now on the ladder {ladder.slug}."
                )
        retiring.erase_keys()
        self._show()

    def _show(self) -> None:
        if (loaded := judges.active_panel()) is None:
            self.stdout.write("This site has no judges, so its judged games are closed.")
            return
        panel = loaded.panel
        self.stdout.write(f"{panel}: {', '.join(judge.name for judge in loaded.judges)}.")
        if panel.daily_budget is not None:
            spent = judges.spent_today(panel)
            budget = money.exactly(panel.daily_budget)
            self.stdout.write(f"It has spent {money.at_least(spent)} of today's {budget}.")
        elif panel.unlimited:
            self.stdout.write("Its spending is unlimited.")
        for game in availability.closed_games():
            cost = loaded.cost_of_a_match(catalog.games()[game])
            needed = money.at_least(cost)
            self.stdout.write(f"{game} is closed until {needed} can be set aside for a match.")
        for judge in loaded.judges:
            last = Call.objects.filter(player=judge, lineage=panel.lineage).order_by("id").last()
            if last and last.error:
                self.stdout.write(f"The last call to {judge.name} failed. {last.error}")
            if judge.retired:
                self.stdout.write(
                    f"{judge.name} is retired, and judges with the settings it had. "
                    "Its key is erased when it leaves the panel."
                )


def _refuse_erased(models: list[Player], earlier: judges.LoadedPanel | None) -> None:
    """Refuse a retired model, unless it has kept its key by being a judge all along."""
    sitting = earlier.judges if earlier and earlier.panel.active else []
    for model in models:
        if model.retired and model not in sitting:
            raise CommandError(f"{model.name} is retired, so it has no key. Name the judges anew.")


def _model(name: str) -> Player:
    try:
        player = house.endpoint_called(name).player
    except ValidationError:
        player = Player()
    if player.pk is None:
        raise CommandError(
            f"{name!r:.120} is no model of this site's. Add it with `arena add-model`."
        )
    return player
