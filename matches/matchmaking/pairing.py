"""Who plays whom: a pure function from waiting tickets to groups.

Every possible group has a delay: how long its oldest ticket must have waited. The delay is
nothing for equals and always finite, so the chance of a match rises with time and closeness, and
any compatible tickets meet in the end. Of the groups that are due, the most informative wins.
"""

import math
import random
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from leaderboard.maths.skill import BETA, Skill

GAP_SECONDS = 0.8
"""The delay at one standard deviation of the match's outcome. It grows with the fourth power."""
LONGEST_SECONDS = 25.0
REMATCH_SECONDS = (0.0, 0.3, 0.3, LONGEST_SECONDS)
"""By how many matches in a row the players have just had. Without it, two who finish together
would meet again for ever, and their ratings would say nothing about anybody else."""
LONG_RUN = len(REMATCH_SECONDS) - 1
LAST_RESORT_SECONDS = 300.0
"""For two standard models, or two hosted models of one owner: people and new models come first."""
NEIGHBOURS = 8
"""How many players on each side in rating are considered, beyond the seats to fill."""


@dataclass(frozen=True, eq=False)
class Entry:
    """A waiting ticket."""

    ticket: int
    player: int
    skills: Mapping[str, Skill]
    """For each game that it would play."""
    waited: float
    house_may_fill: bool = False
    just_met: Mapping[int, int] = field(default_factory=dict)
    """Its last opponents, and how many matches in a row it has had with each."""
    owner: int | None = None
    standard: bool = False
    hosted: bool = False


@dataclass(frozen=True)
class Group:
    game: str
    entries: list[Entry]
    house: list[int]
    """The house players that take the other seats."""


Fillers = Callable[[str, Sequence[Entry]], list[int]]
"""The house players that could join these entries in this game, in order of preference."""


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
    """Uncertain ratings are close to everybody. A large group, being rarer, is less choosy."""
    skills = [entry.skills[game] for entry in group]
    centre = sum(skill.mu for skill in skills) / len(skills)
    gap = 2 * sum(abs(skill.mu - centre) for skill in skills) / len(skills)
    variance = 2 * BETA**2 + 2 * sum(skill.sigma**2 for skill in skills) / len(skills)
    seconds = min(LONGEST_SECONDS, GAP_SECONDS * (gap**2 / variance) ** 2) * 2 / len(group)
    pairs = [(one, other) for at, one in enumerate(group) for other in group[:at]]
    seconds = max([seconds, *(REMATCH_SECONDS[_familiarity(*pair)] for pair in pairs)])
    if pairs and all(_last_resort(*pair) for pair in pairs):
        seconds += LAST_RESORT_SECONDS
    return seconds


def _familiarity(one: Entry, other: Entry) -> int:
    """A match between one owner's players is unrated, so it is put off like a rematch."""
    run = max(
        one.just_met.get(other.player, 0), other.just_met.get(one.player, 0), _kin(one, other)
    )
    return min(run, LONG_RUN)


def _kin(one: Entry, other: Entry) -> bool:
    return one.owner is not None and one.owner == other.owner


def _last_resort(one: Entry, other: Entry) -> bool:
    return (one.standard and other.standard) or (one.hosted and other.hosted and _kin(one, other))


def _information(own: Skill, other: Skill) -> float:
    """What a result says of `own`: most against a close opponent whose rating is sure."""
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
        company = _company(entry, game, pools[game], seats[game])
        if len(company) == seats[game] and delay(game, company) <= _patience(entry):
            return Group(game, company, [])
        short.append((game, company))
    if entry.house_may_fill:
        options = [(game, _worth_seating(company)) for game, company in short]
        for game, company in sorted(options, key=lambda option: -len(option[1])):
            missing = seats[game] - len(company)
            if len(house := fillers(game, company)[:missing]) == missing:
                return Group(game, company, house)
    return None


def _patience(entry: Entry) -> float:
    """Once the house may fill in, any real opponent but a last resort will do."""
    floor = LONGEST_SECONDS if entry.house_may_fill else 0
    return max(entry.waited, floor)


def _worth_seating(company: list[Entry]) -> list[Entry]:
    first, *others = company
    return company if any(not _last_resort(first, other) for other in others) else [first]


def _company(entry: Entry, game: str, pool: "_Pool", size: int) -> list[Entry]:
    def preference(other: Entry) -> tuple[float, int, float]:
        overdue = max(0.0, delay(game, [entry, other]) - entry.waited)
        information = _information(entry.skills[game], other.skills[game])
        return overdue, _familiarity(entry, other), -information

    if size == 1:
        return [entry]
    return [entry, *sorted(pool.near(entry, size + NEIGHBOURS), key=preference)[: size - 1]]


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
