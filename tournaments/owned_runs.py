"""Runs that an account starts, from a page or the API: what it may ask for, and its limits.

Such a run names only stored models and bots, so it can reach no file, program or variable.
"""

from dataclasses import dataclass, replace
from datetime import timedelta
from math import comb

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from agents import ownership
from agents.models import Kind, Player, Players
from agents.names import name_key
from arena_games import bots, catalog
from arena_lib.mistakes import did_you_mean, quoted
from matches.matchmaking import queue
from tournaments import actions
from tournaments.analysis.cells import usd
from tournaments.definitions import Definition, Overrides, RunRefusedError
from tournaments.models import Run, RunKind, RunStatus
from tournaments.playing import contestants, spending

MOST_MATCHES = 20_000
RUNS_AT_ONCE = 8
MATCHES_A_DAY = 50_000
RUNS_A_DAY = 200
USUAL_CONCURRENCY = 32
"""The matches at once for models whose owners have set no limit."""


@dataclass(frozen=True)
class Idempotency:
    """Digests that tell a request which is sent again from a new one. Its run keeps them."""

    key: str
    body: str

    def earlier_run(self, user: User) -> Run | None:
        """Return the run that this account's key has already started, if the body is the same."""
        run = user.runs.filter(setting__idempotency_key=self.key).first()
        if run and run.setting["idempotency_body"] != self.body:
            raise RunRefusedError(
                f"That Idempotency-Key started run {run.pk}, with another body. Use a new key."
            )
        return run


def models_of(user: User) -> Players:
    """Return the models that this account may put in a run. An admin may use the operator's."""
    models = Player.objects.filter(kind__in=(Kind.HOSTED, Kind.REMOTE), retired=False)
    own = models.filter(owner=user)
    return own | models.filter(kind=Kind.HOSTED, owner=None) if user.is_staff else own


def model_named(user: User, name: str) -> Player:
    """Return the account's model of this name or slug, or raise `RunRefusedError`.

    Another account's model is refused just as an unknown one is.
    """
    if model := _find_model(user, name):
        return model
    names = list(models_of(user).values_list("name", flat=True))
    fix = did_you_mean(name, names) or "The page /models/ lists them."
    raise RunRefusedError(f"{quoted(name)} is not one of your models. {fix}")


def players_named(user: User, names: list[str]) -> tuple[list[Player], list[str]]:
    """Return the account's models among these names, and the policies of the house's bots."""
    found: list[Player | str] = []
    for name in names:
        player = _find_model(user, name) or _find_bot(name) or model_named(user, name)
        if player in found:
            raise RunRefusedError(f"{quoted(name)} is among the players twice.")
        found.append(player)
    models = [each for each in found if isinstance(each, Player)]
    return models, [each for each in found if isinstance(each, str)]


def _find_model(user: User, name: str) -> Player | None:
    own = models_of(user)
    return own.filter(key=name_key(name)).first() or own.filter(slug=name).first()


def _find_bot(name: str) -> str | None:
    if (policy := name.strip().casefold()) in bots.POLICIES:
        return policy
    house = Player.objects.filter(Q(key=name_key(name)) | Q(slug=name), kind=Kind.BOT)
    return house.values_list("policy", flat=True).first()


def usual_concurrency(models: list[Player]) -> int:
    """Return the most matches at once that all these models' owners allow them."""
    hosted = (model.endpoint for model in models if model.kind == Kind.HOSTED)
    return min(filter(None, (each.matches_at_once for each in hosted)), default=USUAL_CONCURRENCY)


def usual_cap(models: list[Player]) -> float | None:
    """Return the cap of a run that is given none: its models' daily budgets together."""
    hosted = {model.endpoint for model in models if model.kind == Kind.HOSTED}
    paid = [each for each in hosted if each.may_cost_money]
    if not paid or all(each.daily_budget is None for each in paid):
        return None
    return sum(each.daily_budget or 0 for each in paid)


def check(user: User, definition: Definition) -> None:
    """Raise `RunRefusedError` unless the account may play this. It schedules nothing."""
    _check_models(user, list(definition.models.values()))
    if any(not each.bot and each.name not in definition.models for each in definition.profile.cast):
        raise RunRefusedError(
            "Only stored models and bots can play in a run that an account starts."
        )
    playable = queue.playable_games()
    for game in (catalog.games()[game] for game in definition.profile.game_ids):
        if game.judged and not user.is_staff:
            raise RunRefusedError(f"{game.title} needs the site's judges, so it is in no such run.")
        if game.id not in playable:
            raise RunRefusedError(queue.why_closed(game.id))
    if (size := _most_matches(definition)) > MOST_MATCHES:
        raise RunRefusedError(
            f"That could be {size:,} matches, and a run may have {MOST_MATCHES:,}. "
            "Choose fewer games, players or deals."
        )


def start(
    user: User,
    definition: Definition,
    budget_usd: float | None = None,
    once: Idempotency | None = None,
) -> Run:
    """Make the account's run and start it. The workers try its models first."""
    check(user, definition)
    cap = usual_cap(list(definition.models.values())) if budget_usd is None else budget_usd
    profile = Overrides(cap).applied_to(definition.profile.model_dump(mode="json"))
    definition = replace(definition, profile=profile)
    definition = replace(definition, fixtures=actions.fixtures_of(definition))
    if once:
        digests = {"idempotency_key": once.key, "idempotency_body": once.body}
        definition = replace(definition, setting=definition.setting | digests)
    with transaction.atomic():
        _lock(user)
        if once and (earlier := once.earlier_run(user)):
            return earlier
        _check_room(user)
        _check_the_day(user, _most_matches(definition))
        run = actions.create(definition, user)
        actions.start(run)
    return run


def stop(run: Run, by: AbstractBaseUser | AnonymousUser) -> None:
    """Stop the run. Unless `by` is its owner, its report says that an admin stopped it."""
    actions.stop(run, "" if run.owner_id == by.pk else "An admin stopped it.")


@transaction.atomic
def resume(run: Run, budget_usd: float | None = None) -> None:
    """Go on with a stopped run, under a new cap if one is given. It does nothing to a live one."""
    run.lock()
    if run.is_live:
        if budget_usd not in (None, run.profile.get("budget_usd")):
            raise RunRefusedError("It is running under another cap. Stop it first.")
        return
    if run.status == RunStatus.FINISHED:
        raise RunRefusedError("It has finished, so there is nothing to resume.")
    if run.owner:
        _lock(run.owner)
        _check_room(run.owner)
        _check_models(run.owner, list(contestants.stored_models(run).values()), are_new=False)
    if budget_usd is not None:
        _check_cap(run, budget_usd)
        actions.set_profile(run, Overrides(budget_usd).applied_to(run.profile))
    actions.start(run)


def _check_cap(run: Run, cap: float) -> None:
    """Refuse a cap under which the run could make no further call."""
    spent = spending.spent_by(run)
    reached = run.profile["budget_usd"] if "budget" in run.problems else None
    if cap < spent or (reached is not None and cap <= reached):
        raise RunRefusedError(f"Give it a cap above {usd(max(spent, reached or 0))}.")


def _check_models(user: User, models: list[Player], *, are_new: bool = True) -> None:
    if not user.is_active or ownership.is_banned_person(user.pk):
        raise RunRefusedError("This account is banned, so it can start no run.")
    for model in models:
        if are_new and not models_of(user).filter(pk=model.pk).exists():
            raise RunRefusedError(f"{model.name} is not one of your models.")
        if why := contestants.why_barred(model):
            raise RunRefusedError(f"{model.name} cannot play. {why}")
        if model.entered:
            raise RunRefusedError(f"{model.name} is in a competition, and plays nowhere else.")
        if model.kind == Kind.REMOTE and model.paused_because:
            raise RunRefusedError(f"{model.name} is paused, so it cannot queue. Resume it first.")


def _lock(user: User) -> None:
    User.objects.select_for_update(no_key=True).get(pk=user.pk)


def _check_room(user: User) -> None:
    if not user.is_staff and user.runs.filter(status=RunStatus.RUNNING).count() >= RUNS_AT_ONCE:
        raise RunRefusedError(
            f"An account may have {RUNS_AT_ONCE} runs going. Stop one, or wait until one has ended."
        )


def _check_the_day(user: User, matches: int) -> None:
    if user.is_staff:
        return
    recent = user.runs.filter(created_at__gt=timezone.now() - timedelta(days=1))
    scheduled = recent.filter(fixtures__isnull=False).count()
    if recent.count() >= RUNS_A_DAY or scheduled + matches > MATCHES_A_DAY:
        raise RunRefusedError(
            f"An account may start {RUNS_A_DAY} runs, with {MATCHES_A_DAY:,} matches, in 24 hours."
        )


def _most_matches(definition: Definition) -> int:
    """Return at least as many matches as the run can come to, without scheduling them."""
    profile, players = definition.profile, len(definition.profile.profiles)
    a_round = 0
    for game in (catalog.games()[game] for game in profile.game_ids):
        if definition.kind == RunKind.EVALUATE:
            a_round += game.seats * profile.deals_a_round.get(game.id, 1)
        else:
            a_pair = 2 if game.seats == 2 else 2 * game.seats
            a_round += players if game.seats == 1 else comb(players, 2) * a_pair
    return profile.rounds * a_round
