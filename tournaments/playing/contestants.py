"""A run's contestants as rows, as players in seats, and as endpoints that can be called."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from agents import credentials
from agents.models import DEFAULT_TOKEN_LIMIT, Endpoint, Kind, Player
from agents.names import name_key
from agents.providers import extra_headers
from agents.providers.outcomes import EndpointError
from arena_games import catalog
from arena_games.prompts import DEFAULT_SYSTEM_PROMPT, Style
from tournaments import queries
from tournaments.config.profiles import MAX_NAME_LENGTH, ContestantSettings, ProfileError
from tournaments.models import Contestant, Run, RunKind

GENERAL_ADVICE = (
    "Before you move, list your options, work out the strongest answer to each, and check that "
    "the one you choose is legal."
)


def player_name(run: Run, contestant: str) -> str:
    return f"Run #{run.pk} {contestant}"


def players_of(run: Run) -> QuerySet[Player]:
    """Return the players that were made for this run."""
    return Player.objects.filter(kind=Kind.VARIANT, key__startswith=name_key(player_name(run, "")))


def settings_of(model: Player) -> ContestantSettings:
    """Return a stored model as a contestant. Its key stays with the model."""
    stored = model.endpoint.settings.model_dump() if model.kind == Kind.HOSTED else {"remote": True}
    given = {key: value for key, value in stored.items() if value is not None}
    return ContestantSettings.model_validate(given | {"name": model.name[:MAX_NAME_LENGTH]})


def register(run: Run, models: Mapping[str, Player]) -> None:
    """Add the contestants that the run lacks. `models` has the stored ones, by their names."""
    known = set(run.contestants.values_list("name", flat=True))
    for each in run.terms.cast:
        if each.name in known:
            continue
        model = models.get(each.name)
        details = {
            "policy": each.bot or "",
            # A researcher's model is called only at public addresses, in a run as on a ladder.
            "owner_id": model.owner_id if model else run.owner_id,
            "prompt_is_public": _shows_prompt(run, each, model),
        }
        player = model if model and each.remote else _player(player_name(run, each.name), details)
        run.contestants.create(
            name=each.name,
            player=player,
            model=model,
            token_limit=default_token_limit(run.terms.budget_usd),
            needs_trial=bool(each.model),
        )


def stored_models(run: Run) -> dict[str, Player]:
    return {each.name: each.model for each in run.contestants.select_related("model") if each.model}


def default_token_limit(cap: float | None) -> int | None:
    """Return the token limit for a model that sets none. Only a run with a spending cap has one.

    A cap can be kept only if a call's cost has a ceiling.
    """
    return None if cap is None else DEFAULT_TOKEN_LIMIT


def in_seat(contestant: Contestant, nth: int) -> Player:
    """Return the player for the contestant's `nth` seat in a match, counting from 1.

    A player takes only one seat of a match, so a team's other seats go to numbered copies of it.
    """
    first = contestant.player
    if nth == 1:
        return first
    details = {name: getattr(first, name) for name in ("policy", "owner_id", "prompt_is_public")}
    name = f"{first.name} #{nth}"
    while (twin := _player(name, details | {"first_version": first})).lineage != first.pk:
        name += "+"  # Another contestant has that name.
    return twin


def endpoint_of(contestant: Contestant, game: str | None = None) -> Endpoint:
    """Return a model as it is called in this game, or raise `EndpointError` if it may not be.

    The settings are those that the run began with. Only the secrets are looked up now.
    """
    settings, endpoint = contestant.settings, Endpoint(player=contestant.player)
    endpoint.take(settings)
    endpoint.system_prompt = style_of(settings, game).system_prompt
    if settings.token_limit is None:
        endpoint.token_limit = contestant.token_limit
    endpoint.sealed_key, endpoint.sealed_headers = (
        _stored_secrets(contestant.model, settings)
        if contestant.model
        else secrets_in_environment(settings)
    )
    return endpoint


def style_of(settings: ContestantSettings, game: str | None) -> Style:
    advice = ""
    if game and settings.prompt_variant == "strategy":
        advice = catalog.games()[game].advice or GENERAL_ADVICE
    parts = filter(None, (settings.style.system_prompt, advice))
    return replace(settings.style, system_prompt="\n\n".join(parts))


def why_barred(model: Player) -> str:
    """Return why a stored model may not play in a run, or an empty string if it may."""
    if model.is_stopped:
        return "It is banned."
    if model.paused_by_admin:
        return "An admin has paused it."
    is_gone = model.retired and not model.panels.exists()
    return "It is retired, or was replaced by a new version." if is_gone else ""


def secrets_in_environment(contestant: ContestantSettings) -> tuple[str, str]:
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


def _stored_secrets(model: Player, settings: ContestantSettings) -> tuple[str, str]:
    """Return a hosted model's encrypted key and headers, which go only to its stored address."""
    if why := why_barred(model):
        raise EndpointError(why, retryable=False)
    stored = model.endpoint
    is_same = stored.settings.url == settings.url
    return (stored.sealed_key, stored.sealed_headers) if is_same else ("", "")


def _shows_prompt(run: Run, settings: ContestantSettings, model: Player | None) -> bool:
    """Return whether those who may see the run's matches may read this contestant's prompts.

    Leagues and forks are public without anybody's say, and a hosted model's prompt is its owner's.
    """
    if settings.system_prompt in (None, "", DEFAULT_SYSTEM_PROMPT) and not settings.template:
        return True
    return model is None and run.kind not in (RunKind.LEAGUE, RunKind.FORK)


def _player(name: str, details: Mapping[str, object]) -> Player:
    defaults = {"name": name, "kind": Kind.VARIANT, "retired": True, **details}
    return Player.objects.get_or_create(key=name_key(name), defaults=defaults)[0]


def endpoints_of(run: Run) -> Callable[[str, str | None], Endpoint]:
    """Return a function that gives a model's endpoint by its name and a game, and remembers it."""
    return cache(lambda name, game: endpoint_of(queries.contestant(run, name), game))
