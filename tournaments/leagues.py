"""A league: one standing, published run, which each time plays only the pairings that it lacks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from agents.house import can_play, house_players
from agents.models import Kind, Player
from agents.names import name_key
from arena_games import bots, catalog
from arena_games.steps import JUDGE
from matches.actions import ending
from matches.models import Left
from tournaments import actions
from tournaments.config.profiles import MAX_CONTESTANTS, ContestantSettings, Profile, new_seed
from tournaments.definitions import Definition, RunRefusedError
from tournaments.models import Fixture, Run, RunKind, RunStatus
from tournaments.playing import contestants, judging, spending, trials, versions
from tournaments.scheduling import schedules

GAMES = ("TicTacToe-v0", "ConnectFour-v0", "Nim-v0", "KuhnPoker-v0")
ROUNDS = 5


@dataclass(frozen=True)
class Changes:
    """What to add to a league, or to begin it with."""

    members: Sequence[str] = ()
    """Models' names and bots' policies. A league that began with no model takes in every one."""
    games: Sequence[str] = ()
    terms: dict[str, Any] = field(default_factory=dict)
    """Other keys of a profile."""
    budget: float | None = None
    """The most to spend on the matches that are played now, in USD."""


def find(name: str) -> Run | None:
    return Run.objects.filter(kind=RunKind.LEAGUE, label__iexact=name).order_by("id").first()


def money_left(run: Run) -> float | None:
    """Return what the league's last cap still allows, or None if it had none."""
    cap = run.profile["budget_usd"]
    return None if cap is None else max(0, cap - spending.spent_by(run))


def definition(name: str, changes: Changes) -> Definition:
    """Return a new league."""
    profile, setting, models, wanted = _grown(Run(profile={}, setting={}), changes, 0)
    return Definition(RunKind.LEAGUE, name, profile, setting, wanted, models, published=True)


@contextmanager
def growing(run: Run, changes: Changes) -> Iterator[None]:
    """Add to a league that is not being played. That is undone if the block fails."""
    if run.is_live:
        raise RunRefusedError(f"{run.label} is being played. Add to it once it has ended.")
    before: dict[str, Any] = {"profile": run.profile, "setting": run.setting, "status": run.status}
    members = list(run.contestants.values_list("pk", flat=True))
    profile, setting, models, wanted = _grown(run, changes, spending.spent_by(run))
    with transaction.atomic():
        actions.set_profile(run, profile)
        run.setting = setting
        added = _reschedule(run, wanted, before["profile"]["seed"])
        contestants.register(run, models)
        trials.request(run)
    try:
        yield
    except BaseException:
        with transaction.atomic():
            run.fixtures.filter(pk__gte=added).delete()
            run.contestants.exclude(pk__in=members).delete()
            Run.objects.filter(pk=run.pk).update(**before)
        raise


def _grown(
    run: Run, changes: Changes, spent: float
) -> tuple[Profile, dict[str, Any], dict[str, Player], list[Fixture]]:
    """Return a league's new profile, setting and stored models, and its playable fixtures."""
    members = {each["name"]: ContestantSettings(**each) for each in run.profile.get("profiles", ())}
    stored = contestants.stored_models(run) if run.pk else {}
    hosted = {name: model.pk for name, model in stored.items() if name in members}
    policies = [name.casefold() for name in changes.members if name.casefold() in bots.POLICIES]
    named = [name for name in changes.members if name.casefold() not in policies]
    takes_all = run.setting.get("takes_all", not named)
    for policy in policies:
        members.setdefault(f"{policy} bot", ContestantSettings(name=f"{policy} bot", bot=policy))
    present = {
        _admit(model, members, hosted): model for model in _models(named, hosted, every=takes_all)
    }
    absent = hosted.keys() - present.keys()
    for name in absent:  # It will not be called, so a cap must not ask for its token limit.
        members[name] = members[name].model_copy(update={"input_price": 0, "output_price": 0})
    if len(members) - len(absent) < 2:
        raise RunRefusedError(
            "A league needs two members. Add a model with `arena add-model`, or a bot with "
            "--add reference."
        )
    if len(members) > MAX_CONTESTANTS:
        raise RunRefusedError(f"A league holds {MAX_CONTESTANTS} members, past ones included.")
    grown = {
        "games": [*run.profile.get("games", ()), *changes.games] or GAMES,
        "profiles": [each.model_dump() for each in members.values()],
        "budget_usd": None if changes.budget is None else spent + changes.budget,
    }
    # Its earlier deals are public by now, so the pairings that are added need a new seed.
    terms = {"rounds": ROUNDS} | run.profile | {"seed": new_seed()} | changes.terms
    profile = Profile.model_validate(terms | grown)
    profile, judges = judging.with_judges(profile)
    conflicted = judging.also_judging(profile)
    outdated = versions.games_with_new_rules(run) if run.pk else set()

    def can_be_played(fixture: Fixture) -> bool:
        if fixture.game in outdated:
            return False
        game = catalog.games()[fixture.game]
        models = (present[name] for name in fixture.lineup if name in present)
        away = absent | (conflicted if game.judged else set())
        return away.isdisjoint(fixture.lineup) and all(can_play(each, game) for each in models)

    scheduled = list(run.fixtures.all()) if run.pk else []
    wanted = list(filter(can_be_played, schedules.fixtures(RunKind.LEAGUE, profile, scheduled)))
    return profile, run.setting | {"takes_all": takes_all}, present | judges, wanted


def _models(named: Sequence[str], hosted: dict[str, int], *, every: bool) -> list[Player]:
    """Return the operator's active models that are members of the league, or are to be."""
    models = [player for player in house_players() if player.kind == Kind.HOSTED]
    lineages = {player.lineage for player in Player.objects.filter(pk__in=hosted.values())}
    for name in named:
        model = next((each for each in models if name_key(name) in (each.key, each.slug)), None)
        if model is None:
            known = ", ".join(each.name for each in models) or "none yet"
            raise RunRefusedError(f"{name!r:.120} is no model of this site's. Its models: {known}.")
        lineages.add(model.lineage)
    return [model for model in models if every or model.lineage in lineages]


def _admit(model: Player, members: dict[str, ContestantSettings], hosted: dict[str, int]) -> str:
    """Add or update a model among the members, and return its name in the league.

    A model that now plays differently is a new member.
    """
    settings = contestants.settings_of(model)
    own = [name for name, player in hosted.items() if player == model.pk]
    name = next((name for name in own if members[name].fingerprint == settings.fingerprint), None)
    if name is None:
        name, taken = settings.name, set(map(name_key, members))
        for number in range(2, len(taken) + 3):
            if name_key(name) in taken:
                name = f"{settings.name[:70]} ({number})"
    members[name], hosted[name] = settings.model_copy(update={"name": name}), model.pk
    return name


def _reschedule(run: Run, wanted: list[Fixture], last_seed: int) -> int:
    """Drop what can no longer be played, and add what is missing. Returns the first new id."""

    def key(fixture: Fixture) -> tuple[object, ...]:
        return fixture.round, fixture.game, *fixture.lineup

    stored, keys = list(run.fixtures.select_related("match")), set(map(key, wanted))
    for fixture in stored:
        if key(fixture) not in keys and not fixture.has_result:
            _give_up(run, fixture)
    had = set(map(key, stored))
    if missing := [fixture for fixture in wanted if key(fixture) not in had]:
        run.schedule(missing)
        run.status = RunStatus.INCOMPLETE
    else:
        run.profile |= {"seed": last_seed}
    run.save(update_fields=["profile", "setting", "status"])
    return max((fixture.pk for fixture in stored), default=0) + 1


def _give_up(run: Run, fixture: Fixture) -> None:
    """Drop a fixture that cannot be played. A member whose endpoint held its match up loses it."""
    if (match := fixture.match) and match.to_move is not None and match.to_move != JUDGE:
        on_turn = fixture.lineup[match.to_move]
        failures = run.events.filter(kind="failure", agent_id=on_turn, payload__match_id=match.pk)
        if (last := failures.last()) and last.payload.get("over_budget") is False:
            ending.forfeit_turn(match.pk, match.move_count, Left.FAILED)
            return
    if match:
        ending.annul(match.pk, reason="A player left the league.")
    Fixture.objects.filter(pk=fixture.pk).delete()
