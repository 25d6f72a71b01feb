"""A run's stopping rule. It depends only on the results so far, so a resumed run goes on alike."""

from tournaments.analysis import units, verdicts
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


def still_to_play(run: Run) -> list[Fixture]:
    """Return the unplayed fixtures, and those that a growing suite may yet come to."""
    dealt = set(run.fixtures.values_list("unit", flat=True))
    to_come = schedules.suite(run.terms) if run.grows else []
    return [*run.unplayed(), *(each for each in to_come if each.unit not in dealt)]
