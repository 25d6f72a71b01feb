from typing import Any

from arena_site.management.run_command import RunCommand
from tournaments import presets
from tournaments.definitions import Definition
from tournaments.models import RunKind


class Command(RunCommand):
    help = "Check that tournaments work: two mock profiles, 10 turns each, offline."
    kind = RunKind.SMOKE

    def definition(self, options: dict[str, Any]) -> Definition:
        return presets.smoke()
