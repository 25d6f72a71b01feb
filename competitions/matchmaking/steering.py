"""Who plays what on a competition's ladder: a pure function from waiting tickets to groups.

Each ticket wants the game that its entry has played least. Tickets are served in turn, and one
whose match is not yet full keeps those that could join it from starting another. Without that, any
two tickets would start a game for two, and a game for six would never fill.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from matches.matchmaking.pairing import LONG_STREAK, REMATCH_SECONDS

LONGEST_HOLD_SECONDS = 20 * 60
"""The wait after which a ticket takes any game that is ready.

The stock client gives up at 30 minutes.
"""


@dataclass(frozen=True, eq=False)
class Waiting:
    ticket: int
    player: int
    team: int
    games: Collection[str]
    waited: float
    house_may_fill: bool = False
    just_met: Mapping[int, int] = field(default_factory=dict)
    """The player's last opponents, and how many matches in a row it has had with each."""


@dataclass(frozen=True)
class Group:
    game: str
    members: list[Waiting]
    house: list[int]


@dataclass(frozen=True)
class Field:
    """The state of the ladder."""

    seats: Mapping[str, int]
    minimums: Mapping[str, int]
    played: Counter[tuple[int, str]]
    """The number of matches by player and game, including those in progress."""
    busy: Mapping[str, set[int]]
    """For each game, the teams that play it and should queue again when their match ends."""
    fillers: Callable[[str], Sequence[int]] = lambda game: ()


def steer(waiting: Sequence[Waiting], ladder: Field, rng: random.Random) -> Iterator[Group]:
    """Yield the groups that can start a match now, and count each in `ladder.played`."""
    return _PairingRound(waiting, ladder, rng).groups()


class _PairingRound:
    def __init__(self, waiting: Sequence[Waiting], ladder: Field, rng: random.Random) -> None:
        self._waiting, self._ladder, self._rng = waiting, ladder, rng
        self._free: dict[str, dict[int, list[Waiting]]] = defaultdict(lambda: defaultdict(list))
        """The tickets that are not yet in a group, by game and team."""
        for each in waiting:
            for game in each.games:
                self._free[game][each.team].append(each)
        self._teams = {
            game: len(teams.keys() | ladder.busy.get(game, set()))
            for game, teams in self._free.items()
        }
        """How many teams are at hand for each game, now or soon."""

    def groups(self) -> Iterator[Group]:
        taken: set[Waiting] = set()
        for first in sorted(self._waiting, key=self._urgency_sort_key):
            if first in taken or not (group := self._best_group(first)):
                continue
            full = self._is_full(group)
            if full and not self._may_meet(group):
                continue  # Others may take its members meanwhile.
            taken.update(group.members)
            for member in group.members:
                self._ladder.played[member.player, group.game] += full
                for game in member.games:
                    self._free[game][member.team].remove(member)
            if full:
                yield group

    def _urgency_sort_key(self, each: Waiting) -> tuple[bool, float]:
        """Return a sort key that puts entries short of matches first, then the longest waiting."""
        return not any(self._lacks(each, game) for game in each.games), -each.waited

    def _lacks(self, each: Waiting, game: str) -> bool:
        return self._ladder.played[each.player, game] < self._ladder.minimums[game]

    def _need_sort_key(self, each: Waiting, game: str) -> tuple[bool, int]:
        """Return a sort key that puts first the game in which the entry most needs a match."""
        return not self._lacks(each, game), self._ladder.played[each.player, game]

    def _best_group(self, first: Waiting) -> Group | None:
        """Return a group for the game that `first` needs most, of those that can soon fill."""
        seats = self._ladder.seats
        for game in sorted(
            first.games, key=lambda game: (self._need_sort_key(first, game), -seats[game])
        ):
            fillers = self._ladder.fillers(game)
            if self._teams[game] + len(fillers) < seats[game]:
                continue
            members = [first, *self._rivals(first, game)[: seats[game] - 1]]
            house = fillers[: seats[game] - len(members)] if first.house_may_fill else ()
            group = Group(game, members, list(house))
            if self._is_full(group) or first.waited < LONGEST_HOLD_SECONDS:
                return group
        return None

    def _rivals(self, first: Waiting, game: str) -> list[Waiting]:
        """Return the best ticket of each other team, in order of preference."""

        def preference(other: Waiting) -> tuple[int, bool, int, float]:
            lacks_it = self._lacks(other, game)
            least = min(self._ladder.played[other.player, each] for each in other.games)
            ahead = self._ladder.played[other.player, game] - least
            return _streak(first, other), not lacks_it, ahead, self._rng.random()

        teams = self._free[game]
        others = [tickets for team, tickets in teams.items() if tickets and team != first.team]
        return sorted((min(tickets, key=preference) for tickets in others), key=preference)

    def _is_full(self, group: Group) -> bool:
        return len(group.members) + len(group.house) == self._ladder.seats[group.game]

    def _may_meet(self, group: Group) -> bool:
        """Return whether a full group may start now.

        Players who keep meeting wait a little for somebody else, if anybody else is at hand.
        """
        first, *others = group.members
        streak = min((_streak(first, other) for other in others), default=0)
        nobody_else = self._teams[group.game] <= len(group.members)
        return nobody_else or first.waited >= REMATCH_SECONDS[streak]


def _streak(one: Waiting, other: Waiting) -> int:
    met = max(one.just_met.get(other.player, 0), other.just_met.get(one.player, 0))
    return min(met, LONG_STREAK)
