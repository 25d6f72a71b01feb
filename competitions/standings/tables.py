"""Which standings a reader asked for, and who has won. Pages, the API and commands share this."""

from dataclasses import dataclass

from agents.names import name_key
from arena_lib.mistakes import quoted
from competitions.config.definition import Track
from competitions.models import Competition, Phase, PhaseState
from competitions.standings import refreshing
from competitions.standings.contest import Row


class UnknownPartError(Exception):
    pass


@dataclass(frozen=True)
class Table:
    phase: Phase
    track: Track
    division: str
    """The division's name, or "" for all divisions."""

    def rows(self) -> list[Row]:
        """Return the standings' rows. The caller must check whether they may be shown."""
        rows = refreshing.rows_of(self.phase, self.track)
        return [row for row in rows if self.division in ("", row.division)]


@dataclass(frozen=True)
class Winner:
    track: Track
    row: Row
    of: str
    """The names of the track and division that it won, where the competition has several."""


def winners(competition: Competition) -> list[Winner]:
    """Return the first of each track and division, once the last phase has closed."""
    last, tracks = competition.current_phase(), competition.definition.tracks
    if last.state != PhaseState.CLOSED or last.index < len(competition.definition.phases) - 1:
        return []
    return [
        Winner(track, row, ", ".join(filter(None, [track.name * (len(tracks) > 1), row.division])))
        for track in tracks
        for row in refreshing.rows_of(last, track)
        if row.rank == 1
    ]


def find(competition: Competition, phase: str = "", track: str = "", division: str = "") -> Table:
    """Return the table for a phase, track and division, each given by its name.

    The defaults are the current phase, the first track and every division.
    """
    definition = competition.definition
    tracks, divisions = [each.name for each in definition.tracks], definition.divisions
    return Table(
        _find_phase(competition, phase),
        definition.tracks[_index("track", track, tracks) if track else 0],
        divisions[_index("division", division, divisions)] if division else "",
    )


def _find_phase(competition: Competition, name: str) -> Phase:
    if not name:
        return competition.current_phase()
    names = [plan.name for plan in competition.definition.phases]
    return competition.phases.get(index=_index("phase", name, names))


def _index(what: str, name: str, names: list[str]) -> int:
    keys = [name_key(each) for each in names]
    if (key := name_key(name.strip())) not in keys:
        known = f"Choose from {', '.join(names)}." if names else "This competition has none."
        raise UnknownPartError(f"There is no {what} {quoted(name)}. {known}")
    return keys.index(key)
