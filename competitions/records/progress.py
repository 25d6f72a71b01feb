"""How far each entry is from qualifying, and whether it keeps failing. No rating is read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from competitions.config.definition import Track
from competitions.models import Entry, Phase
from leaderboard.models import Outcome, Result
from matches.models import Left, Seat, Status

FAILING_SHARE = 1 / 4
FAILING_FROM = 3
"""The fewest failed matches with which an entry counts as failing.

They must also be at least `FAILING_SHARE` of its matches.
"""


@dataclass(frozen=True)
class TrackProgress:
    track: Track
    played: dict[str, int]
    least: int

    @property
    def has_played(self) -> bool:
        return any(self.played.values())

    @property
    def lacking(self) -> list[tuple[str, int]]:
        return [(game, self.least - n) for game, n in self.played.items() if n < self.least]


@dataclass(frozen=True)
class Progress:
    entry: Entry
    tracks: list[TrackProgress]
    """The tracks that the entry has queued for, or all of them until it has queued."""
    matches: int
    forfeits: Counter[str]
    """The matches that the entry lost by its own fault, counted by a value of `Left`."""
    voided: int
    """The number of matches that were void because the entry never connected."""
    why_out: str

    @property
    def is_short(self) -> bool:
        return not self.why_out and any(each.lacking for each in self.tracks)

    @property
    def forfeited(self) -> int:
        return self.forfeits.total()

    @property
    def no_shows(self) -> int:
        return self.forfeits[Left.NO_SHOW] + self.voided

    @property
    def keeps_failing(self) -> bool:
        failed = self.forfeited + self.voided
        return failed >= max(FAILING_FROM, FAILING_SHARE * (self.matches + self.voided))

    @property
    def causes(self) -> str:
        """How the entry forfeited, in words that can follow "it"."""
        return ", and ".join(
            f"never came to {count}" if why == Left.NO_SHOW else f"{Left(why).label} in {count}"
            for why, count in self.forfeits.most_common()
        )


def in_phase(phase: Phase, entries: Sequence[Entry]) -> list[Progress]:
    """Return each entry's progress in the phase. Pass entries with team and player loaded."""
    players, tracks = [entry.player_id for entry in entries], phase.competition.definition.tracks
    results = Result.objects.filter(ladder=phase.ladder_id, player__in=players)
    results = results if phase.is_placed_by_points else results.filter(counted=True)
    played: dict[int, Counter[str]] = defaultdict(Counter)
    for player, game, count in results.values_list("player", "game").annotate(Count("id")):
        played[player][game] = count
    seats = Seat.objects.filter(player__in=players, match__ladder=phase.ladder_id)
    forfeits = _forfeits(results, seats.exclude(left=""))
    absences = seats.filter(left=Left.NO_SHOW, match__status=Status.VOID)
    voided = Counter(absences.values_list("player", flat=True))
    found = []
    for entry in entries:
        player = entry.player_id
        own = played[player]
        wanted = [track for track in tracks if {*entry.games, *own}.intersection(track.games)]
        if phase.seeding:
            wanted = [track for track in tracks if player in phase.seeding.get(track.name, ())]
        in_tracks = [
            TrackProgress(
                track,
                {game: own[game] for game in track.games},
                0 if phase.plan.is_final else track.min_matches,
            )
            for track in wanted or tracks
        ]
        why_out = entry.why_out or entry.player.why_idle
        found.append(
            Progress(entry, in_tracks, own.total(), forfeits[player], voided[player], why_out)
        )
    return found


def _forfeits(results: QuerySet[Result], leavers: QuerySet[Seat]) -> dict[int, Counter[str]]:
    """Count each player's forfeits by cause. A seat that stayed lost by its invalid moves."""
    left = {
        (match, seat): why for match, seat, why in leavers.values_list("match", "number", "left")
    }
    lost = results.filter(at_fault=True, outcome=Outcome.LOSS)
    forfeits: dict[int, Counter[str]] = defaultdict(Counter)
    for player, match, seat in lost.values_list("player", "match_id", "seat"):
        forfeits[player][left.get((match, seat), Left.INVALID.value)] += 1
    return forfeits
