"""An adaptive suite's rounds. Each depends only on those before, so a resumed run goes on alike."""

from collections.abc import Iterator

from arena_games.bots import ratings
from tournaments.analysis import levels, scores, units
from tournaments.config.profiles import Profile
from tournaments.models import Fixture, Run
from tournaments.runner import schedules


def rounds(run: Run, profile: Profile) -> Iterator[list[Fixture]]:
    """Play each round before asking for the next."""
    for number in range(1, profile.rounds + 1):
        if not run.fixtures.filter(round=number).exists():
            seen = scores.deals_by_game(units.counted_units(run), profile)
            if levels.is_precise(seen, profile.precision or 0):
                return
            run.schedule(_next_round(profile, number, seen))
        yield list(run.fixtures.filter(round=number))


def _next_round(profile: Profile, number: int, seen: dict[str, levels.Evidence]) -> list[Fixture]:
    fixtures = []
    for game in schedules.games_of(profile):
        rated = ratings.of_levels(game.id)
        opponents = {each.name: rated[str(each.bot)] for each in profile.profiles[1:]}
        evidence = seen.get(game.id) or levels.Evidence(rated["reference"])
        fixtures += schedules.against(profile, number, game, evidence.most_telling(opponents))
    return fixtures
