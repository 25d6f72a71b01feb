"""A profile's variants as players that can take seats and be called."""

import copy
import os
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from agents import credentials
from agents.models import Endpoint, Kind, Player
from agents.names import name_key
from arena_games import catalog
from arena_games.prompts import DEFAULT_SYSTEM_PROMPT
from tournaments.config.profiles import ContestantSettings, Profile, ProfileError
from tournaments.models import Run

TOKEN_LIMIT_UNDER_A_BUDGET = 4096
"""A cap can be kept only if a call's cost has a ceiling."""
GENERAL_ADVICE = (
    "Before you move, list your options, work out the strongest answer to each, and check that "
    "the one you choose is legal."
)


@dataclass(frozen=True)
class Contestant:
    settings: ContestantSettings
    player: Player
    endpoint: Endpoint | None
    """None for a bot. It is never saved, so its key stays in memory."""

    def endpoint_for(self, game: str) -> Endpoint:
        assert self.endpoint is not None
        if self.settings.prompt_variant != "strategy":
            return self.endpoint
        advised = copy.copy(self.endpoint)
        advised.system_prompt += "\n\n" + (catalog.games()[game].advice or GENERAL_ADVICE)
        return advised


def player_name(run: Run, contestant: str) -> str:
    return f"Run #{run.pk} {contestant}"


def players_of(run: Run) -> QuerySet[Player]:
    return Player.objects.filter(kind=Kind.VARIANT, key__startswith=name_key(player_name(run, "")))


def register(run: Run, profile: Profile) -> dict[str, Contestant]:
    contestants = {}
    for contestant in profile.profiles:
        name = player_name(run, contestant.name)
        details = {
            "name": name,
            "kind": Kind.VARIANT,
            "policy": contestant.bot or "",
            "retired": True,
        }
        player, _ = Player.objects.get_or_create(key=name_key(name), defaults=details)
        endpoint = None if contestant.bot else _endpoint(contestant, player, profile)
        contestants[contestant.name] = Contestant(contestant, player, endpoint)
    return contestants


def _endpoint(contestant: ContestantSettings, player: Player, profile: Profile) -> Endpoint:
    key = os.environ.get(contestant.key_variable or "", "").strip()
    if contestant.key_variable and not key:
        raise ProfileError(
            f"{contestant.name} needs its key in {contestant.key_variable}, which is not set."
        )
    try:
        sealed_key = credentials.seal(key)
    except ValidationError as error:
        raise ProfileError(f"{contestant.key_variable}: {error.message}") from None
    endpoint = Endpoint(player=player, sealed_key=sealed_key)
    endpoint.take(contestant)
    endpoint.system_prompt = contestant.system_prompt or DEFAULT_SYSTEM_PROMPT
    if profile.budget_usd is not None and contestant.token_limit is None:
        endpoint.token_limit = TOKEN_LIMIT_UNDER_A_BUDGET
    return endpoint
