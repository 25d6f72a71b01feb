from typing import Any

from arena_site.management.run_command import RunCommand
from tournaments.actions import Plan
from tournaments.config.profiles import Profile
from tournaments.models import RunKind


class Command(RunCommand):
    help = "Check that tournaments work: two mock profiles, 10 turns each, offline."
    kind = RunKind.SMOKE

    def plan(self, options: dict[str, Any]) -> Plan:
        mocks = [{"name": f"mock-{bot}", "bot": bot} for bot in ("random", "reference")]
        terms = {"turns": 10, "scenarios": ["balanced"], "profiles": mocks}
        terms["seed"] = 0  # Nobody is measured, and a check should give the same table each time.
        return Plan(self.kind, "smoke", Profile.model_validate(terms))
