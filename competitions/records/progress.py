"""How far each entry is from qualifying, and whether it keeps failing. No rating is read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count

from competitions.config.definition import Track
from competitions.models import Entry, Phase
from matches.models import Left, Seat, Status

FAILING_SHARE = 1 / 4
FAILING_FROM = 3
"""An entry keeps failing if at least this many, and that share, of its matches went wrong by it."""


@dataclass(frozen=True)
class InTrack:
    track: Track
    played: dict[str, int]
    least: int

    @property
    def lacking(self) -> list[tuple[str, int]]:
        return [(game, self.least - n) for game, n in self.played.items() if n < self.least]


@dataclass(frozen=True)
class Progress:
    entry: Entry
    tracks: list[InTrack]
    """Those that it has queued for, or all of them until it has queued."""
    matches: int
    errors: int
    """Matches that it left, forfeited, or was penalised in for invalid moves."""
    no_shows: int
    """Matches that were void because it never connected."""
    why_out: str

    @property
    def is_short(self) -> bool:
        return not self.why_out and any(each.lacking for each in self.tracks)

    @property
    def keeps_failing(self) -> bool:
        failed = self.errors + self.no_shows
        return failed >= max(FAILING_FROM, FAILING_SHARE * (self.matches + self.no_shows))


def in_phase(phase: Phase, entries: Sequence[Entry]) -> list[Progress]:
    """The entries must come with their teams and players."""
    players, tracks = [entry.player_id for entry in entries], phase.competition.definition.tracks
    played: dict[int, Counter[str]] = defaultdict(Counter)
    errors: Counter[int] = Counter()
    ratings = phase.ratings().filter(player__in=players)
    for player, game, count, at_fault in ratings.values_list(
        "player", "game", "games", "errors_caused"
    ):
        played[player][game] = count
        errors[player] += at_fault
    absences = Seat.objects.filter(
        player__in=players, left=Left.NO_SHOW, match__ladder=phase.ladder_id
    ).filter(match__status=Status.VOID)
    no_shows = dict(absences.order_by().values_list("player").annotate(Count("id")))
    found = []
    for entry in entries:
        own = played[entry.player_id]
        wanted = [track for track in tracks if {*entry.games, *own}.intersection(track.games)]
        in_tracks = [
            InTrack(
                track,
                {game: own[game] for game in track.games},
                0 if phase.plan.is_final else track.min_matches,
            )
            for track in wanted or tracks
        ]
        faults = errors[entry.player_id], no_shows.get(entry.player_id, 0)
        why_out = entry.why_out or entry.player.why_idle
        found.append(Progress(entry, in_tracks, own.total(), *faults, why_out))
    return found
