from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from arena_site.management.run_command import RunCommand, prepare
from tournaments.definitions import Definition, RunRefusedError
from tournaments.models import Run
from tournaments.records import manifests


class Command(RunCommand):
    help = "Play a run again from its manifest: the same contestants, prompts, deals and seats."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("manifest", type=Path, help="a run's log, or its report as JSON")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["resume"]:
            raise CommandError("Resume a run with its own command, such as arena rank --resume.")
        if options["seed"] is not None:
            raise CommandError("A run is played again with its own seed. Drop --seed.")
        super().handle(*args, **options)

    def definition(self, options: dict[str, Any]) -> Definition:
        """Read the manifest, say what it will run or call, and return its definition once agreed.

        A manifest may be a stranger's, so this comes before anything is called.
        """
        self._manifest = manifests.read(options["manifest"])
        players = [each for each in self._manifest.profile.cast if not (each.bot or each.remote)]
        for each in players:
            if each.agent:
                self.say(f"{each.name} runs {each.agent} with {each.python or 'this Python'!r}.")
            else:
                key = f", with the key in {each.key_variable}" if each.key_variable else ""
                self.say(f"{each.name} calls {each.url}{key}.")
        if players and not self.agrees(options["yes"]):
            raise RunRefusedError("Nothing was played.")
        prepare()
        return manifests.definition(self._manifest)

    def outcome(self, run: Run) -> dict[str, Any]:
        changed = manifests.differences(self._manifest, run)
        return super().outcome(run) | {"problems": [*run.report.get("problems", ()), *changed]}
