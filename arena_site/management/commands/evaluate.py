from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from arena_site.management import model_options
from arena_site.management.run_command import RunCommand
from tournaments.config.profiles import Profile
from tournaments.models import RunKind

# Scores are comparable only under one name, so any change to these needs a new one.
SUITES = {"arena-eval-1": "log", "arena-eval-2": "compact"}
"""Each one's prompt. They share `_TERMS`."""
SCHEDULE = "arena-eval-2"
_TERMS = {
    "games": [
        *("TicTacToe-v0", "ConnectFour-v0", "Nim-v0", "PigDice-v0"),
        *("KuhnPoker-v0", "LiarsDice-v0", "Othello-v0", "Chess-v0"),
    ],
    "rounds": 10,
    "seed": 1,
}


class Command(RunCommand):
    help = f"Score one model against the frozen reference bots, on the suite {SCHEDULE}."
    kind = RunKind.EVALUATE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--suite", choices=SUITES, help="arena-eval-1 has the log prompt")
        parser.add_argument("--concurrency", type=int, default=8)
        super().add_arguments(parser)
        model_options.add_flags(parser)

    def plan(self, options: dict[str, Any]) -> tuple[str, Profile]:
        model = model_options.chosen(options)
        if not (model.get("model") and (model.get("base_url") or model.get("provider"))):
            raise CommandError("Give --model and --base-url (or --provider), or --resume.")
        suite = options["suite"] or ("arena-eval-1" if model.get("prompt") == "log" else SCHEDULE)
        if options["suite"] and model.get("prompt", SUITES[suite]) != SUITES[suite]:
            raise CommandError(f"{suite} has the {SUITES[suite]} prompt. Drop --suite or --prompt.")
        chosen = model_options.checked({"prompt": SUITES[suite]} | model)
        changes = {
            f"{chosen.prompt} prompt": chosen.prompt != SUITES[suite],
            "no legal moves": not chosen.legal_moves,
            "own template": bool(chosen.template),
        }
        changed = ", ".join(change for change, made in changes.items() if made)
        contestants = [
            {"name": chosen.model[-80:], "prompt": chosen.prompt, **model},
            {"name": "reference bot", "bot": "reference"},
        ]
        profile = _TERMS | {"profiles": contestants, "concurrency": options["concurrency"]}
        return f"{suite} ({changed})" if changed else suite, Profile.model_validate(profile)

    def show(self, report: dict[str, Any], options: dict[str, Any]) -> None:
        if not options["json"]:
            self.stdout.write(f"Suite: {report['label']}\n\n")
        super().show(report, options)
