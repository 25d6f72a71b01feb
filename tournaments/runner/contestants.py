"""A profile's variants as players that can take seats and be called."""

import copy
import os
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Sum

from agents import credentials
from agents.models import Call, Endpoint, Kind, Player
from agents.names import name_key
from agents.programs.processes import AgentPool
from agents.providers import extra_headers
from arena_games import catalog
from arena_games.prompts import DEFAULT_SYSTEM_PROMPT, Style
from tournaments.config.profiles import ContestantSettings, Profile, ProfileError
from tournaments.models import Run, RunKind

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
    endpoint: Endpoint | None = None
    """A model's. It is never saved, so its key stays in memory."""
    processes: AgentPool | None = None
    """A Python agent's."""

    def endpoint_for(self, game: str) -> Endpoint:
        assert self.endpoint is not None
        advised = copy.copy(self.endpoint)
        advised.system_prompt = self.style_for(game).system_prompt
        return advised

    def style_for(self, game: str) -> Style:
        style = self.settings.style
        parts = filter(None, (style.system_prompt, self._advice(game)))
        return replace(style, system_prompt="\n\n".join(parts))

    def in_seat(self, nth: int) -> Player:
        """A player takes one seat of a match, so a team's others go to numbered copies of it."""
        if nth == 1:
            return self.player
        name = f"{self.player.name} #{nth}"
        while (
            twin := _player(name, self.settings, self.player.prompt_is_public, self.player)
        ).lineage != self.player.pk:
            name += "+"  # Another variant has that name.
        return twin

    def _advice(self, game: str) -> str:
        if self.settings.prompt_variant != "strategy":
            return ""
        return catalog.games()[game].advice or GENERAL_ADVICE


def player_name(run: Run, contestant: str) -> str:
    return f"Run #{run.pk} {contestant}"


def players_of(run: Run) -> QuerySet[Player]:
    return Player.objects.filter(kind=Kind.VARIANT, key__startswith=name_key(player_name(run, "")))


def spent_by(run: Run) -> float:
    return Call.objects.filter(player__in=players_of(run)).aggregate(sum=Sum("cost"))["sum"] or 0


def register(run: Run, profile: Profile) -> dict[str, Contestant]:
    contestants = {}
    for each in profile.cast:
        player = _player(player_name(run, each.name), each, _shows_prompt(run, each))
        if each.model:
            usual = default_token_limit(profile.budget_usd)
            limit = run.setting.get("token_limits", {}).get(each.name, usual)
            endpoint = _endpoint(each, player, limit, _stored_secrets(run, each) or _secrets(each))
            contestants[each.name] = Contestant(each, player, endpoint)
        elif each.agent:
            played_as = player.calls.exclude(model_version="").order_by("id").last()
            version = played_as.model_version if played_as else ""
            processes = AgentPool(each.agent, each.python, each.params, version)
            contestants[each.name] = Contestant(each, player, processes=processes)
        else:
            contestants[each.name] = Contestant(each, player)
    return contestants


def default_token_limit(cap: float | None) -> int | None:
    return None if cap is None else TOKEN_LIMIT_UNDER_A_BUDGET


def settings_of(model: Player) -> ContestantSettings:
    """A hosted model as a contestant. Name it under `hosted` in the run's setting, for its key."""
    stored = {k: v for k, v in model.endpoint.settings.model_dump().items() if v is not None}
    return ContestantSettings.model_validate(stored | {"name": model.name[:80]})


def _shows_prompt(run: Run, contestant: ContestantSettings) -> bool:
    """Return whether those who may see the run's matches may read this contestant's prompts.

    Leagues and forks are public without anybody's say, and a hosted model's prompt is its owner's.
    """
    is_asked = run.kind not in (RunKind.LEAGUE, RunKind.FORK)
    is_standard = (
        contestant.system_prompt in (None, "", DEFAULT_SYSTEM_PROMPT) and not contestant.template
    )
    return is_standard or (is_asked and contestant.name not in run.setting.get("hosted", {}))


def _player(
    name: str, settings: ContestantSettings, shows_prompt: bool, original: Player | None = None
) -> Player:
    details = {"kind": Kind.VARIANT, "policy": settings.bot or "", "first_version": original}
    defaults = details | {"name": name, "retired": True, "prompt_is_public": shows_prompt}
    return Player.objects.get_or_create(key=name_key(name), defaults=defaults)[0]


def _stored_secrets(run: Run, contestant: ContestantSettings) -> tuple[str, str] | None:
    """Return a hosted model's encrypted key and headers, which go only to its stored address."""
    if (model := run.setting.get("hosted", {}).get(contestant.name)) is None:
        return None
    stored = Endpoint.objects.filter(pk=model, base_url=contestant.url).first()
    return (stored.sealed_key, stored.sealed_headers) if stored else ("", "")


def _secrets(contestant: ContestantSettings) -> tuple[str, str]:
    """Return the contestant's key and extra headers from the environment, encrypted."""
    key = os.environ.get(contestant.key_variable or "", "").strip()
    if contestant.key_variable and not key:
        raise ProfileError(
            f"{contestant.name} needs its key in {contestant.key_variable}, which is not set."
        )
    try:
        headers = extra_headers.from_environment(contestant.headers_env)
        return credentials.seal(key), credentials.seal_headers(headers)
    except ValidationError as error:
        raise ProfileError(f"{contestant.key_variable}: {error.message}") from None
    except ValueError as error:
        raise ProfileError(f"{contestant.name}, headers_env: {error}") from None


def _endpoint(
    contestant: ContestantSettings,
    player: Player,
    default_limit: int | None,
    secrets: tuple[str, str],
) -> Endpoint:
    endpoint = Endpoint(player=player, sealed_key=secrets[0], sealed_headers=secrets[1])
    endpoint.take(contestant)
    if default_limit is not None and contestant.token_limit is None:
        endpoint.token_limit = default_limit
    return endpoint
