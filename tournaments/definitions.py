"""The one definition of a run: its players, its games, its schedule and its stopping rule."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from agents.models import Player
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, RunKind


class RunRefusedError(Exception):
    """A run cannot be made, started or changed as asked. Nothing was played."""


@dataclass(frozen=True)
class Definition:
    kind: RunKind
    label: str
    profile: Profile
    setting: dict[str, Any] = field(default_factory=dict)
    fixtures: list[Fixture] | None = None
    """The unsaved fixtures, or None to schedule them from the profile."""
    models: Mapping[str, Player] = field(default_factory=dict)
    """The contestants that are stored models, by their names in the profile."""
    suite: str = ""
    """The standard suite, if the run is fit for that suite's board."""
    published: bool = False


@dataclass(frozen=True)
class Overrides:
    """What is changed in a profile, as by a command's flags. None leaves a value as it is."""

    budget_usd: float | None = None
    seed: int | None = None
    max_turn_usd: float | None = None
    """The most that one turn costs, which is set for each of the profile's Python agents."""

    def applied_to(self, profile: dict[str, Any]) -> Profile:
        values = {"budget_usd": self.budget_usd, "seed": self.seed}
        given: dict[str, Any] = {key: value for key, value in values.items() if value is not None}
        if self.max_turn_usd is not None:
            most = {"max_turn_usd": self.max_turn_usd}
            for key in ("profiles", "fillers"):
                listed = profile.get(key, ())
                given[key] = [each | most if each.get("agent") else each for each in listed]
        return Profile.model_validate(profile | given)
