"""Which standings a reader asked for. The page and the API share this."""

from dataclasses import dataclass

from agents.names import name_key
from arena_lib.mistakes import quoted
from competitions.config.definition import Track
from competitions.models import Competition, Phase
from competitions.standings import refreshing
from competitions.standings.contest import Row


class UnknownPartError(Exception):
    pass


@dataclass(frozen=True)
class Table:
    phase: Phase
    track: Track
    division: str
    """Empty for all of them."""

    def rows(self) -> list[Row]:
        """Whether they may be shown is for the caller to check."""
        rows = refreshing.rows_of(self.phase, self.track)
        return [row for row in rows if self.division in ("", row.division)]


def find(competition: Competition, phase: str = "", track: str = "", division: str = "") -> Table:
    """Each by its name. The defaults are the current phase, the first track and every division."""
    definition = competition.definition
    tracks, divisions = [each.name for each in definition.tracks], definition.divisions
    return Table(
        find_phase(competition, phase),
        definition.tracks[_index("track", track, tracks) if track else 0],
        divisions[_index("division", division, divisions)] if division else "",
    )


def find_phase(competition: Competition, name: str) -> Phase:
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
