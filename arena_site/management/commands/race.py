from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from arena_site.management.run_command import RunCommand
from tournaments import presets
from tournaments.config import profiles
from tournaments.definitions import Definition
from tournaments.models import RunKind


class Command(RunCommand):
    help = "Play every contestant of a profile at once, and rank them by score."
    kind = RunKind.RACE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "profile", nargs="?", type=Path, help="a YAML file (default: an example)"
        )
        super().add_arguments(parser)

    def definition(self, options: dict[str, Any]) -> Definition:
        path = options["profile"] or profiles.example(self.kind.value)
        return presets.from_file(self.kind, path)
