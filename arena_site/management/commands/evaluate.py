from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from arena_site.run_command import RunCommand
from tournaments.models import RunKind
from tournaments.profiles import Profile

# Scores are comparable only under one name, so any change to these needs a new one.
SCHEDULE = "arena-eval-1"
_TERMS = {
    "games": [
        *("TicTacToe-v0", "ConnectFour-v0", "Nim-v0", "PigDice-v0"),
        *("KuhnPoker-v0", "LiarsDice-v0", "Othello-v0", "Chess-v0"),
    ],
    "rounds": 10,
    "seed": 1,
}
_MODEL_OPTIONS: dict[str, Any] = {
    "model": str,
    "base_url": str,
    "api_key_env": str,
    "temperature": float,
    "max_tokens": int,
    "input_price": float,
    "output_price": float,
}


class Command(RunCommand):
    help = f"Score one model against the frozen reference bots, on the schedule {SCHEDULE}."
    kind = RunKind.EVALUATE

    def add_arguments(self, parser: ArgumentParser) -> None:
        for name, kind in _MODEL_OPTIONS.items():
            parser.add_argument(f"--{name.replace('_', '-')}", type=kind)
        parser.add_argument("--concurrency", type=int, default=8)
        super().add_arguments(parser)

    def plan(self, options: dict[str, Any]) -> tuple[str, Profile]:
        if not (options["model"] and options["base_url"]):
            raise CommandError("Give --model and --base-url, or --resume.")
        model = {name: options[name] for name in _MODEL_OPTIONS if options[name] is not None}
        variants = [
            {"name": options["model"][-80:], **model},
            {"name": "reference bot", "bot": "reference"},
        ]
        chosen = {"profiles": variants, "concurrency": options["concurrency"]}
        return SCHEDULE, Profile.model_validate(_TERMS | chosen)
