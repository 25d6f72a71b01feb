"""Validating what an organiser wrote into a `Definition`, or finding each mistake and its place."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from pydantic import BaseModel
from pydantic_core import ErrorDetails

from agents.house import house_players
from agents.names import name_key
from arena_games import catalog
from arena_lib.mistakes import Fault, FaultsError, describe, did_you_mean, quoted, validated
from competitions.config.definition import FINALS_KEYS, Definition, PhasePlan, Track
from competitions.models import Competition, PhaseState, ladder_slug
from leaderboard.models import Ladder

_RESERVED_SLUGS = ("new",)
_PARTS: dict[object, type[BaseModel]] = {"tracks": Track, "phases": PhasePlan}
_EXAMPLES = {
    "tracks": "- {name: boards, games: [TicTacToe-v0]}",
    "phases": "- {name: qualifying, format: ladder}",
}
_OPEN_TO_CHANGE = ("name", "closes", "in_progress")
"""The keys of a phase that may change while it is played."""


def check(data: dict[str, Any], existing: Competition | None = None) -> Definition:
    """Return the validated definition, or raise `FaultsError` with its mistakes.

    With `existing`, the data is checked as that competition's new definition.
    """
    written = validated(Definition, _explain, data)
    if faults := list(_game_faults(written)):
        raise FaultsError(faults)
    definition = _with_game_ids(written)
    faults = [*_repeats(definition), *_phase_faults(definition, existing)]
    faults += _unknown_names(definition)
    if existing:
        definition = _with_finals_as_drawn(definition, existing)
    faults += change_faults(definition, existing) if existing else _slug_faults(definition)
    if faults:
        raise FaultsError(faults)
    return definition


def _explain(error: ErrorDetails) -> str:
    place = error["loc"]
    match error["type"]:
        case "extra_forbidden":
            keys = (_PARTS[place[0]] if len(place) > 1 else Definition).model_fields
            fix = did_you_mean(place[-1], keys) or f"The keys are {', '.join(keys)}."
            return f"unknown key. {fix}"
        case "model_type" | "list_type" if place[0] in _EXAMPLES and len(place) <= 2:
            return f"write each as a list item, like `{_EXAMPLES[str(place[0])]}`."
        case "too_short":
            return "give at least one."
        case "too_long":
            return f"give at most {error['ctx']['max_length']}."
        case "string_too_long":
            return f"can have at most {error['ctx']['max_length']:,} characters."
        case "string_type" if error["input"] is not None:
            return "must be plain text, not a list or a mapping."
    return describe(error)


def _game_id(name: str) -> str:
    """Return the id of a game that is named by its id, its number or its title, however spaced."""
    titles = {catalog.name_key(game.title): game.id for game in catalog.games().values()}
    return titles.get(catalog.name_key(name)) or catalog.find(name).id


def _game_faults(written: Definition) -> Iterator[Fault]:
    for number, track in enumerate(written.tracks):
        for index, name in enumerate(track.games):
            place = ("tracks", number, "games", index)
            try:
                game = catalog.games()[_game_id(name)]
            except catalog.GameIsOffError as error:
                yield place, str(error)
                continue
            except catalog.UnknownGameError:
                fix = did_you_mean(name, catalog.games()) or "/games/ lists them."
                yield place, f"no one game is called {quoted(name)}. {fix}"
                continue
            if game.seats == 1:
                yield place, f"{game.id} is played alone, and entries are rated against each other."
            elif not game.ranked:
                yield place, f"{game.id} cannot be rated. {game.unranked_because}"


def _with_game_ids(written: Definition) -> Definition:
    tracks = [
        track.model_copy(update={"games": list(dict.fromkeys(map(_game_id, track.games)))})
        for track in written.tracks
    ]
    return written.model_copy(update={"tracks": tracks})


def _with_finals_as_drawn(written: Definition, competition: Competition) -> Definition:
    """Fill in the `FINALS_KEYS` that a begun phase leaves out with their stored values.

    Their defaults may have changed since the phase was stored.
    """
    plans = list(written.phases)
    for phase in competition.phases.exclude(state=PhaseState.PENDING).filter(index__lt=len(plans)):
        left_out = set(FINALS_KEYS) - plans[phase.index].model_fields_set
        kept = phase.plan.model_dump(include=left_out)
        plans[phase.index] = plans[phase.index].model_copy(update=kept)
    return written.model_copy(update={"phases": plans})


def _repeats(definition: Definition) -> Iterator[Fault]:
    lists = {
        "tracks": [track.name for track in definition.tracks],
        "phases": [plan.name for plan in definition.phases],
        "divisions": definition.divisions,
    }
    for key, names in lists.items():
        keys = [name_key(name) for name in names]
        for index, name in enumerate(names):
            if keys.index(keys[index]) < index:
                place = (key, index, "name") if key in _PARTS else (key, index)
                yield place, f"two {key} are called {quoted(name)}. Rename one."


def _phase_faults(definition: Definition, existing: Competition | None) -> Iterator[Fault]:
    if definition.phases[0].is_final:
        yield ("phases", 0, "format"), "a final takes the best of a phase. Put a ladder first."
    stored = [plan.closes for plan in existing.definition.phases] if existing else []
    latest = None
    for index, plan in enumerate(definition.phases):
        for key in FINALS_KEYS:
            if not plan.is_final and getattr(plan, key) != PhasePlan.model_fields[key].default:
                yield ("phases", index, key), "only a final has this."
        for key, moment in (("opens", plan.opens), ("closes", plan.closes)):
            if moment and latest and moment < latest:
                earlier = f"{latest:%Y-%m-%d %H:%M} UTC"
                yield ("phases", index, key), f"must not be before the date above it, {earlier}."
            latest = moment or latest
        if plan.closes and plan.closes <= timezone.now() and plan.closes not in stored:
            yield ("phases", index, "closes"), "that time has passed."


def _unknown_names(definition: Definition) -> Iterator[Fault]:
    house = {player.key: player for player in house_players()}
    for index, name in enumerate(definition.fillers):
        if (player := house.get(name_key(name))) is None:
            fix = did_you_mean(name, [each.name for each in house.values()])
            fix = fix or "Name a house bot or one of the operator's models."
            yield ("fillers", index), f"no house player is called {quoted(name)}. {fix}"
        elif not (player.policy or player.endpoint.queues or player.endpoint.has_chosen_budget):
            # Any account can define a competition, and its matches may run day and night.
            yield ("fillers", index), f"the operator must first give {player} a budget, or --queue."
    for index, name in enumerate(definition.organisers):
        if not User.objects.filter(username__iexact=name).exists():
            yield ("organisers", index), f"no account is called {quoted(name)}. Sign up first."


def _slug_faults(definition: Definition) -> Iterator[Fault]:
    slug = definition.slug
    if (
        slug in _RESERVED_SLUGS
        or Competition.objects.filter(slug=slug).exists()
        or Ladder.objects.filter(pk__startswith=ladder_slug(slug, "")).exists()
    ):
        yield ("slug",), f"{slug} is taken. Choose another."


def change_faults(new: Definition, competition: Competition) -> Iterator[Fault]:
    """Yield a fault for each change to a setting under which play has already begun."""
    old, phases = competition.definition, list(competition.phases.all())
    if new.slug != old.slug:
        yield ("slug",), f"it is {old.slug}, and cannot change."
    used = set(competition.teams.values_list("division", flat=True)) - {""}
    if dropped := sorted(used - set(new.divisions)):
        yield ("divisions",), f"teams are in {quoted(dropped[0])}. Move them first."
    if any(phase.matches().exists() for phase in phases):
        closed = any(phase.state == PhaseState.CLOSED for phase in phases)
        fixed = {"name", "games", "rating", *(["min_matches"] * closed)}
        before, after = ([t.model_dump(include=fixed) for t in d.tracks] for d in (old, new))
        if before != after:
            may = "" if closed else " Only the matches to qualify can, until a phase closes."
            yield ("tracks",), f"matches have been played, so the tracks cannot change.{may}"
        if old.embargo != new.embargo:
            yield ("embargo",), "matches have been played under it, so it cannot change."
    for phase in phases:
        if phase.state == PhaseState.PENDING:
            continue
        if phase.index >= len(new.phases):
            yield ("phases",), f"{phase} has begun, so it cannot be removed."
            continue
        free = {*_OPEN_TO_CHANGE} if phase.state == PhaseState.OPEN else {"name"}
        if phase.state == PhaseState.OPEN and not (phase.plan.is_final or phase.matches().exists()):
            free |= {"opens", "hide_standings"}
        for key, value in new.phases[phase.index]:
            if key not in free and value != getattr(phase.plan, key):
                yield ("phases", phase.index, key), "the phase has begun, so this cannot change."
