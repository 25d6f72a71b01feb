"""What disqualifying a finalist, and reinstating it, do to a final's fixtures."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from arena_games import catalog
from competitions.models import Appointment, Entry, Phase
from matches.models import Status
from tournaments.scheduling import deals

RULED_OUT = "An entry was disqualified."


@dataclass(frozen=True)
class HaltedGroup:
    """A track and division in which every match of the final had a disqualified entry."""

    track: str
    division: str
    remaining: list[Entry]

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.track, self.division]))

    @property
    def unopposed(self) -> Entry | None:
        """Return the only finalist that is left, which takes first place."""
        return self.remaining[0] if len(self.remaining) == 1 else None


def cancel_fixtures(entries: QuerySet[Entry]) -> None:
    """Cancel the entries' fixtures. One in progress is not played again if it goes void."""
    Appointment.objects.unfinished().filter(entries__in=entries).update(cancelled=RULED_OUT)


def halted_groups(phase: Phase) -> list[HaltedGroup]:
    """Return the groups that a disqualification has left with no match between their finalists."""
    cancelled = phase.appointments.filter(cancelled=RULED_OUT).order_by()
    if not (affected := set(cancelled.values_list("track", "division").distinct())):
        return []
    finalists = Entry.objects.filter(appointments__phase=phase).select_related("team", "player")
    entries = {entry.pk: entry for entry in finalists.distinct()}
    ruled_out = [entry for entry in entries.values() if entry.is_ruled_out]
    unaffected = phase.appointments.exclude(entries__in=ruled_out).order_by()
    halted = affected - set(unaffected.values_list("track", "division").distinct())
    remaining = defaultdict(list)
    seated = phase.appointments.order_by("entries").values_list("track", "division", "entries")
    for track, division, entry in seated.distinct():
        if not entries[entry].is_ruled_out:
            remaining[track, division].append(entries[entry])
    return [HaltedGroup(*group, remaining[group]) for group in sorted(halted)]


def matches_that_count(phase: Phase, track: str) -> dict[int, int]:
    """Return each finalist's number of matches, without those that a disqualification took away.

    It takes those that were not played, and in a game for two the played ones as well.
    """
    entries = Entry.objects.of(phase.competition).select_related("team")
    out = {entry.player_id for entry in entries if entry.is_ruled_out}
    fixtures = phase.appointments.filter(track=track).fixtures()
    counts: Counter[int] = Counter()
    for lineup, status in fixtures.values_list("lineup", "match__status"):
        if out.isdisjoint(lineup) or (len(lineup) > 2 and status == Status.FINISHED):
            counts.update(lineup)
    return {player: counts[player] for player in (phase.seeding or {}).get(track, [])}


def _restorable(phase: Phase) -> QuerySet[Appointment]:
    """Return the cancelled appointments whose entries have all been reinstated."""
    entries = Entry.objects.of(phase.competition).select_related("team")
    ruled_out = [entry for entry in entries if entry.is_ruled_out]
    return phase.appointments.filter(cancelled=RULED_OUT).exclude(entries__in=ruled_out)


def has_matches_to_restore(phase: Phase) -> bool:
    return _restorable(phase).exclude(fixture__match__status=Status.FINISHED).exists()


def restore_fixtures(phase: Phase) -> None:
    """Put the fixtures of reinstated entries back, with at least one window to play each."""
    due_at = Greatest("due_at", Value(timezone.now() + phase.window))
    _restorable(phase).update(due_at=due_at, cancelled="")


def replace_revealed_deals(phase: Phase) -> None:
    """Deal again, with the same roles, the fixtures whose seed was shown when the final closed."""
    revealed = phase.matches().values("seed")
    for fixture in phase.appointments.unplayed().fixtures().filter(seed__in=revealed):
        if (game := catalog.games().get(fixture.game)) and game.chance:
            fixture.seed = deals.another_seed(fixture)
            fixture.save(update_fields=["seed"])
