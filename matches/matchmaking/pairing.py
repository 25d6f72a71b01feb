"""Who plays whom: a pure function from waiting tickets to groups.

Every possible group has a delay: how long its oldest ticket must have waited. The delay is zero for
equal ratings, grows with the gap between them, and is always finite, so compatible tickets always
meet in the end. Of the groups whose delay has passed, the one whose result would say most about the
ratings is chosen.
"""

import math
import random
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from leaderboard.maths.skill import BETA, Skill

GAP_SECONDS = 0.8
"""The delay when the rating gap is one standard deviation of the match's outcome.

The delay grows with the fourth power of the gap.
"""
LONGEST_SECONDS = 25.0
REMATCH_SECONDS = (0.0, 0.3, 0.3, LONGEST_SECONDS)
"""The least delay, indexed by how many matches in a row the players have just had together.

Without it, two players who finish together would be paired for ever, and their ratings could not be
compared with anybody else's.
"""
LONG_STREAK = len(REMATCH_SECONDS) - 1
LAST_RESORT_SECONDS = 300.0
"""The extra delay for two standard models, or two hosted models of one owner.

It keeps them available for people and new models.
"""
NEIGHBOURS = 8
"""How many players on each side in rating are considered, beyond the seats to fill."""


@dataclass(frozen=True, eq=False)
class Entry:
    """A waiting ticket."""

    ticket: int
    player: int
    skills: Mapping[str, Skill]
    """The player's rating in each game that the ticket asks for."""
    waited: float
    house_may_fill: bool = False
    just_met: Mapping[int, int] = field(default_factory=dict)
    """The ids of the player's last opponents, with how many matches in a row it had with each."""
    owner: int | None = None
    standard: bool = False
    hosted: bool = False
    accepts: Callable[[int], bool] | None = None
    """A test of whether the ticket accepts the player with a given id. None accepts everybody."""


@dataclass(frozen=True)
class Group:
    game: str
    entries: list[Entry]
    house: list[int]
    """The house players that take the other seats."""


Fillers = Callable[[str, Sequence[Entry]], list[int]]
"""A function that lists the house players who could join entries in a game, best first."""


def pair(
    entries: Sequence[Entry], seats: Mapping[str, int], fillers: Fillers, rng: random.Random
) -> list[Group]:
    pools = {game: _Pool(game, waiting) for game, waiting in _by_game(entries).items()}
    groups: list[Group] = []
    seated: set[Entry] = set()
    for entry in sorted(entries, key=lambda entry: -entry.waited):
        if entry not in seated and (group := _group_for(entry, pools, seats, fillers, rng)):
            groups.append(group)
            seated.update(group.entries)
            for member in group.entries:
                for game in member.skills:
                    pools[game].remove(member)
    return groups


def delay(game: str, group: Sequence[Entry]) -> float:
    """Return how many seconds the group must wait before it is seated.

    The delay is shorter for uncertain ratings, which could be near anybody's, and for large groups,
    which are harder to fill.
    """
    skills = [entry.skills[game] for entry in group]
    centre = sum(skill.mu for skill in skills) / len(skills)
    gap = 2 * sum(abs(skill.mu - centre) for skill in skills) / len(skills)
    variance = 2 * BETA**2 + 2 * sum(skill.sigma**2 for skill in skills) / len(skills)
    seconds = min(LONGEST_SECONDS, GAP_SECONDS * (gap**2 / variance) ** 2) * 2 / len(group)
    pairs = [(one, other) for at, one in enumerate(group) for other in group[:at]]
    seconds = max([seconds, *(REMATCH_SECONDS[_streak(*pair)] for pair in pairs)])
    if pairs and all(_last_resort(*pair) for pair in pairs):
        seconds += LAST_RESORT_SECONDS
    return seconds


def _streak(one: Entry, other: Entry) -> int:
    """Return how many matches in a row the two players have just had together.

    Sharing an owner counts as one, since such a match is unrated.
    """
    streak = max(
        one.just_met.get(other.player, 0),
        other.just_met.get(one.player, 0),
        _same_owner(one, other),
    )
    return min(streak, LONG_STREAK)


def _same_owner(one: Entry, other: Entry) -> bool:
    return one.owner is not None and one.owner == other.owner


def _last_resort(one: Entry, other: Entry) -> bool:
    return (one.standard and other.standard) or (
        one.hosted and other.hosted and _same_owner(one, other)
    )


def _information(own: Skill, other: Skill) -> float:
    """Return how much a result against `other` would reveal about `own`.

    It is highest against a close opponent with a certain rating.
    """
    variance = 2 * BETA**2 + own.sigma**2 + other.sigma**2
    return math.exp(-((own.mu - other.mu) ** 2) / (2 * variance)) / variance


def _group_for(
    entry: Entry,
    pools: Mapping[str, "_Pool"],
    seats: Mapping[str, int],
    fillers: Fillers,
    rng: random.Random,
) -> Group | None:
    short = []
    for game in rng.sample(list(entry.skills), len(entry.skills)):
        members = _best_group(entry, game, pools[game], seats[game])
        if len(members) == seats[game] and delay(game, members) <= _accepted_delay(entry):
            return Group(game, members, [])
        short.append((game, members))
    if entry.house_may_fill:
        options = [(game, _worth_seating(members)) for game, members in short]
        for game, members in sorted(options, key=lambda option: -len(option[1])):
            missing = seats[game] - len(members)
            if len(house := fillers(game, members)[:missing]) == missing:
                return Group(game, members, house)
    return None


def _accepted_delay(entry: Entry) -> float:
    """Return the longest delay that the ticket accepts now.

    Once house players may fill its match, any waiting opponent is accepted, unless both are
    standard models or both are hosted models of one owner.
    """
    floor = LONGEST_SECONDS if entry.house_may_fill else 0
    return max(entry.waited, floor)


def _worth_seating(members: list[Entry]) -> list[Entry]:
    first, *others = members
    return members if any(not _last_resort(first, other) for other in others) else [first]


def _best_group(entry: Entry, game: str, pool: "_Pool", size: int) -> list[Entry]:
    def preference(other: Entry) -> tuple[float, int, float]:
        overdue = max(0.0, delay(game, [entry, other]) - entry.waited)
        information = _information(entry.skills[game], other.skills[game])
        return overdue, _streak(entry, other), -information

    if size == 1:
        return [entry]
    members = [entry]
    for other in sorted(pool.near(entry, size + NEIGHBOURS), key=preference):
        if all(_accepts(member, other) and _accepts(other, member) for member in members):
            members.append(other)
        if len(members) == size:
            break
    return members


def _accepts(one: Entry, other: Entry) -> bool:
    return one.accepts is None or one.accepts(other.player)


def _by_game(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    waiting = defaultdict(list)
    for entry in entries:
        for game in entry.skills:
            waiting[game].append(entry)
    return waiting


class _Pool:
    """The players who wait for one game, in order of rating. Each offers its oldest ticket."""

    def __init__(self, game: str, entries: Sequence[Entry]) -> None:
        self._game = game
        self._tickets: dict[int, deque[Entry]] = defaultdict(deque)
        for entry in sorted(entries, key=lambda entry: -entry.waited):
            self._tickets[entry.player].append(entry)
        self._order = sorted(self._place(tickets[0]) for tickets in self._tickets.values())

    def _place(self, entry: Entry) -> tuple[float, int]:
        return entry.skills[self._game].mu, entry.player

    def near(self, entry: Entry, reach: int) -> Iterator[Entry]:
        at = bisect_left(self._order, self._place(entry))
        for _, player in (
            self._order[max(0, at - reach) : at] + self._order[at + 1 : at + 1 + reach]
        ):
            yield self._tickets[player][0]

    def remove(self, entry: Entry) -> None:
        self._tickets[entry.player].remove(entry)
        if not self._tickets[entry.player]:
            del self._order[bisect_left(self._order, self._place(entry))]
