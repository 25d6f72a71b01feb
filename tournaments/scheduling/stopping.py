"""A run's stopping rule. It depends only on the results so far, so a resumed run goes on alike."""

from arena_games.bots import ratings
from tournaments.analysis import levels, scores, units, verdicts
from tournaments.models import Fixture, Run, RunKind
from tournaments.scheduling import schedules


def goes_round_by_round(run: Run) -> bool:
    """Return whether a round may begin only once those before it all have their results."""
    return run.terms.early_stopping and run.kind == RunKind.RANK


def is_settled(run: Run, last_round: int) -> bool:
    """Return whether the rounds up to this one show that one contestant beats every other."""
    whole = units.whole_units(run).items()
    so_far = {unit: played for unit, played in whole if played[0][0].round <= last_round}
    return verdicts.settled(units.duels(units.distinct(so_far)), run.terms.names)


def next_round(run: Run) -> list[Fixture]:
    """Return an adaptive suite's next fixtures, unsaved, or none if it is precise enough."""
    profile, last = run.terms, run.fixtures.last()
    number = last.round + 1 if last else 1
    if not profile.precision or number > profile.rounds:
        return []
    seen, fixtures = scores.deals_by_game(units.counted_units(run), profile), []
    if levels.is_precise(seen, profile.precision):
        return []
    for game in schedules.games_of(profile):
        rated = ratings.of_levels(game.id)
        opponents = {each.name: rated[str(each.bot)] for each in profile.profiles[1:]}
        evidence = seen.get(game.id) or levels.Evidence(rated["reference"])
        fixtures += schedules.against(profile, number, game, evidence.most_telling(opponents))
    return fixtures


def still_to_play(run: Run) -> list[Fixture]:
    """Return the unplayed fixtures, and those that an adaptive suite may yet come to."""
    to_come = schedules.suite(run.terms)[run.fixtures.count() :] if run.terms.precision else []
    return [*run.unplayed(), *to_come]
