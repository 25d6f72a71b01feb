"""One entry of the catalog: all that the site knows of a game without running it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Game:
    id: str
    number: int
    """What the protocol calls the game. It never changes."""
    family: str
    rules: str
    """`module:Class` of its `Rules`. Only referees import it."""
    description: str
    move_format: str
    """How to write a move. A seat is shown this when none can be read from its reply."""
    min_players: int = 2
    max_players: int = 2
    ladder_players: int = 0
    """The seats of a queued match, if not `min_players`."""
    turn_cap: int = 1000
    """The match ends after this many moves, whatever the game says."""
    rules_version: int = 1
    """Raised whenever the same seed and actions would no longer give the same match."""
    bots: Mapping[str, str] = field(default_factory=dict)
    """`module:function` for each house bot policy that can play it."""
    ranked: bool = True

    @property
    def seats(self) -> int:
        return self.ladder_players or self.min_players
