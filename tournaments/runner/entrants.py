"""A profile's variants as players that can take seats and be called."""

import copy
import os
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from agents import credentials
from agents.models import Endpoint, Kind, Player
from agents.names import name_key
from arena_games.families.age_up.bots import ADVICE
from arena_games.prompts import DEFAULT_SYSTEM_PROMPT
from tournaments.config.profiles import Profile, ProfileError, Variant
from tournaments.models import Run

TOKEN_LIMIT_UNDER_A_BUDGET = 4096
"""A cap can be kept only if a call's cost has a ceiling."""
GENERAL_ADVICE = (
    "Before you move, list your options, work out the strongest answer to each, and check that "
    "the one you choose is legal."
)


@dataclass(frozen=True)
class Entrant:
    variant: Variant
    player: Player
    endpoint: Endpoint | None
    """None for a bot. It is never saved, so its key stays in memory."""

    def endpoint_for(self, game: str) -> Endpoint:
        assert self.endpoint is not None
        if self.variant.prompt_variant != "strategy":
            return self.endpoint
        advised = copy.copy(self.endpoint)
        advised.system_prompt += "\n\n" + (ADVICE if game.startswith("AgeUp-") else GENERAL_ADVICE)
        return advised


def player_name(run: Run, variant: str) -> str:
    return f"Run #{run.pk} {variant}"


def players_of(run: Run) -> QuerySet[Player]:
    return Player.objects.filter(kind=Kind.VARIANT, key__startswith=name_key(player_name(run, "")))


def enter(run: Run, profile: Profile) -> dict[str, Entrant]:
    entrants = {}
    for variant in profile.profiles:
        name = player_name(run, variant.name)
        details = {"name": name, "kind": Kind.VARIANT, "policy": variant.bot or "", "retired": True}
        player, _ = Player.objects.get_or_create(key=name_key(name), defaults=details)
        endpoint = None if variant.bot else _endpoint(variant, player, profile)
        entrants[variant.name] = Entrant(variant, player, endpoint)
    return entrants


def _endpoint(variant: Variant, player: Player, profile: Profile) -> Endpoint:
    key = os.environ.get(variant.key_variable or "", "").strip()
    if variant.key_variable and not key:
        raise ProfileError(
            f"{variant.name} needs its key in {variant.key_variable}, which is not set."
        )
    try:
        sealed_key = credentials.seal(key)
    except ValidationError as error:
        raise ProfileError(f"{variant.key_variable}: {error.message}") from None
    endpoint = Endpoint(player=player, sealed_key=sealed_key)
    endpoint.take(variant)
    endpoint.system_prompt = variant.system_prompt or DEFAULT_SYSTEM_PROMPT
    if profile.budget_usd is not None and variant.token_limit is None:
        endpoint.token_limit = TOKEN_LIMIT_UNDER_A_BUDGET
    return endpoint
