from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import CommandError

from arena_site.management.run_command import RunCommand, prepare
from tournaments import leagues
from tournaments.models import Run, RunKind
from tournaments.playing import hosts


class Command(RunCommand):
    help = (
        "Bring a standing all-play-all among this site's own models up to date, on a public page. "
        "Only the missing pairings are played, and --budget-usd caps what they cost."
    )
    kind = RunKind.LEAGUE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", default="League", help="a new name begins a new one")
        parser.add_argument(
            "--add",
            nargs="+",
            default=[],
            metavar="WHO",
            help="models, or bots such as reference. Begun with no model, it takes in every one",
        )
        parser.add_argument("--games", nargs="+", default=[], metavar="GAME", help="to add")
        parser.add_argument(
            "--rounds", type=int, help=f"deals for each pair (default: {leagues.ROUNDS})"
        )
        parser.add_argument("--concurrency", type=int)
        super().add_arguments(parser)

    @contextmanager
    def open(self, options: dict[str, Any]) -> Iterator[Run]:
        name = options["name"].strip()
        if not (name.isprintable() and 0 < len(name) <= 100):
            raise CommandError("A league's name is one line of 1 to 100 characters.")
        if (options["budget_usd"] or 0) < 0:
            raise CommandError("--budget-usd cannot be negative.")
        prepare()
        run = self.find(options["resume"]) if options["resume"] else leagues.find(name)
        # Going on must not lift the cap that stopped it.
        if run and options["resume"] and options["budget_usd"] is None:
            options["budget_usd"] = leagues.money_left(run)
        keys = ("rounds", "concurrency", "seed")
        terms = {key: options[key] for key in keys if options[key] is not None}
        games = [game for listed in options["games"] for game in listed.split(",") if game.strip()]
        changes = leagues.Changes(options["add"], games, terms, options["budget_usd"])
        if run is None:
            with self.new_run(leagues.definition(name, changes), options) as run:
                yield run
            return
        with hosts.holding(run):
            with leagues.growing(run, changes):
                self.approve(run, options)
            yield run
