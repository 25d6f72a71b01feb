"""Making, starting, stopping and capping a run. The forms, the API and the commands call these."""

from dataclasses import replace
from functools import partial
from importlib.metadata import version

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from agents.models import Player
from tournaments.config.profiles import Profile, ProfileError, lacks_prices
from tournaments.definitions import Definition, RunRefusedError
from tournaments.models import Contestant, Fixture, Run, RunKind, RunStatus
from tournaments.playing import advancing, contestants, hosts, judging, versions
from tournaments.records import events
from tournaments.scheduling import schedules


def fixtures_of(definition: Definition) -> list[Fixture]:
    """Return the fixtures that the run would begin with, unsaved. It may ask a referee."""
    if definition.fixtures is not None:
        return definition.fixtures
    return schedules.fixtures(definition.kind, definition.profile)


def create(definition: Definition, owner: User | None = None) -> Run:
    """Store a run, which is at rest until it is started."""
    profile, judges = judging.with_judges(definition.profile)
    fixtures, models = fixtures_of(definition), {**definition.models, **judges}
    judging.check_impartial(profile, fixtures)
    _check_remote_seats(
        profile, schedules.suite(profile) if profile.suite.grows else fixtures, models
    )
    with transaction.atomic():
        run = store(replace(definition, profile=profile), fixtures, owner)
        contestants.register(run, models)
        _check_prices(run)
    return run


def store(definition: Definition, fixtures: list[Fixture], owner: User | None = None) -> Run:
    """Write a run and its fixtures. A final needs no more, since its players are its entries."""
    is_final = definition.kind == RunKind.FINAL
    run = Run.objects.create(
        kind=definition.kind,
        label=definition.label[:100],
        profile=definition.profile.model_dump(mode="json", exclude_unset=is_final),
        setting=definition.setting | {"arena_version": version("arena-server")},
        status=RunStatus.INCOMPLETE,
        suite=definition.suite,
        owner=owner,
        published=definition.published,
    )
    run.schedule(fixtures)
    return run


def discard(run: Run) -> None:
    """Delete a run that has played no match."""
    with transaction.atomic():
        players = list(contestants.players_of(run).values_list("pk", flat=True))
        run.delete()
        Player.objects.filter(pk__in=players).delete()


def start(run: Run, host: str = hosts.SITE) -> None:
    """Have workers play whatever the run lacks. Whatever had failed gets another chance."""
    with events.journal(run) as added:
        if run.is_live and run.host == hosts.SITE:
            return
        if host == hosts.SITE and hosts.needs_a_command(run):
            raise RunRefusedError(
                "It has a Python agent, or a key that is not stored, so only its command can play "
                f"it: arena {run.kind} --resume {run.pk}"
            )
        if run.host not in (hosts.SITE, hosts.own()) and not run.is_abandoned:
            raise hosts.RunTakenError(run)
        versions.check_rules(run)
        contestants.register(run, {})  # A run of an earlier release may lack the house's filler.
        _claim_remote_models(run)
        run.fixtures.exclude(failures=0, replays=0).update(failures=0, replays=0)
        run.fixtures.exclude(assessed_until=None).update(assessed_until=None)
        run.contestants.update(given_up=False, failed_turns=0, unanswered=0)
        run.status, run.host, run.problems = RunStatus.RUNNING, host, {}
        run.due_at = run.seen_at = timezone.now()
        run.report_due = None
        run.save()
        added.add("start", matches=run.fixtures.count(), variants=run.terms.names)
        transaction.on_commit(partial(hosts.ask_to_advance, run.pk))


def stop(run: Run, why: str = "") -> None:
    """Stop a run, which can be resumed. `why` is for its report."""
    advancing.halt(run, why)
    transaction.on_commit(partial(hosts.ask_to_advance, run.pk))


@transaction.atomic
def set_profile(run: Run, profile: Profile) -> None:
    """Store a profile that differs in its limits, which apply from each match's next turn."""
    run.lock()
    run.profile = profile.model_dump(mode="json")
    run.save(update_fields=["profile"])
    _check_prices(run)
    versions.settle_token_limits(run)


def _check_prices(run: Run) -> None:
    """Raise `ProfileError` if the run has a cap and one of its models has no prices.

    A stored model needs none, since the prices assumed for its daily budget serve a cap too.
    """
    for each in run.contestants.filter(model=None) if run.terms.budget_usd is not None else ():
        if why := lacks_prices(each.settings):
            raise ProfileError(f"budget_usd: {why}")


def _check_remote_seats(
    profile: Profile, fixtures: list[Fixture], models: dict[str, Player]
) -> None:
    for name in (each.name for each in profile.cast if each.remote):
        if name not in models:
            raise RunRefusedError(f"{name} is a remote model of another site.")
        if team := next((each.game for each in fixtures if each.lineup.count(name) > 1), None):
            raise RunRefusedError(
                f"{name} would have to take several seats in {team}, and a remote model takes one. "
                "Choose games without teams."
            )


def _claim_remote_models(run: Run) -> None:
    """Lock the run's remote models, and refuse if one of them is in another running run.

    A remote model's tickets go to its run, so it can be in only one at a time.
    """
    remote = [each.model_id for each in run.contestants.all() if each.player_id == each.model_id]
    list(Player.objects.filter(pk__in=remote).select_for_update(no_key=True).order_by("pk"))
    others = Contestant.objects.filter(player__in=remote, run__status=RunStatus.RUNNING)
    if busy := others.exclude(run=run).first():
        raise RunRefusedError(
            f"{busy} is in run {busy.run_id}. Stop that one, or wait until it has finished."
        )
