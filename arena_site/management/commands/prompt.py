import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from agents.providers import requests
from arena_games import catalog, prompts
from arena_games.prompts import samples
from arena_site.management import model_options


class Command(BaseCommand):
    help = "Print what a model is sent on a seat's turn of a seeded match between bots."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game", help="an id, a family name or a number")
        parser.add_argument("--turn", type=int, default=1, help="of the seat's own, from 1")
        parser.add_argument("--seat", type=int, help="default: the first to reach that turn")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--json", action="store_true", help="print the messages as JSON")
        shown = ("prompt", "legal_moves", "template", "system_prompt", "answer_format")
        model_options.add_flags(parser, shown)

    def handle(self, *args: Any, turn: int, seat: int | None, seed: int, **options: Any) -> None:
        settings = model_options.checked(model_options.chosen(options))
        try:
            game = catalog.find(options["game"])
        except catalog.UnknownGameError as error:
            raise CommandError(error) from None
        if seat not in (None, *range(game.seats)):
            raise CommandError(f"--seat must be from 0 to {game.seats - 1}.")
        if turn < 1 or not 0 <= seed < 2**53:
            raise CommandError("--turn counts from 1, and --seed from 0 up to 2**53.")
        reached = 0
        for history, _ in samples.turns_of(game, seed):
            if seat in (None, history.seat):
                reached = max(reached, len(history.turns))
            if reached == turn:
                self._print(requests.for_turn(history, settings), as_json=options["json"])
                return
        hint = "Try another --seed." if game.bots else "This game has no bot to play it well."
        raise CommandError(f"This match ends after the seat's turn {reached}. {hint}")

    def _print(self, request: requests.Request, *, as_json: bool) -> None:
        schema = {"schema": request.schema} if request.schema else {}
        if as_json:
            self.stdout.write(json.dumps({"messages": request.messages} | schema))
            return
        self.stdout.write(prompts.as_text(request.messages))
        if schema:
            self.stdout.write(f"\n--- schema ---\n{json.dumps(request.schema)}")
