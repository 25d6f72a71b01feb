"""Players that seem to have one person behind them, and that lose nearly always to one player.

This is a hint for admins and no proof: a lab's weak models look the same.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Q

from agents.models import Player
from leaderboard.models import PlayerSummary, Result

LOST_SHARE = 0.8


@dataclass(frozen=True)
class Feeder:
    player: Player
    met: int
    lost: int
    """The feeder's losses to the suspected beneficiary, out of `met` meetings."""
    elsewhere: int
    """The number of the feeder's meetings with anybody else."""


@dataclass(frozen=True)
class Cluster:
    winner: Player
    shared: list[str]
    feeders: list[Feeder]

    @property
    def lost(self) -> int:
        return sum(feeder.lost for feeder in self.feeders)


def find() -> list[Cluster]:
    """Return a cluster for each suspected beneficiary, those with the most wins first."""
    groups = {mark: members for mark, members in _by_shared_trait().items() if len(members) > 1}
    records = _records(set[int]().union(*groups.values()))
    vouched = set(Player.objects.vouched_for().values_list("pk", flat=True))
    feeders, shared = defaultdict[int, set[int]](set), defaultdict[int, set[str]](set)
    for (label, _), members in groups.items():
        for winner, losers in _feeders_by_winner(members - vouched, records).items():
            if len(losers) > 1 or winner in members:
                feeders[winner] |= losers
                shared[winner].add(label)
    players = Player.objects.in_bulk({*feeders}.union(*feeders.values()))
    clusters = [
        Cluster(
            players[winner],
            sorted(shared[winner]),
            [_feeder(players[loser], records[loser], winner) for loser in sorted(losers)],
        )
        for winner, losers in feeders.items()
        if not players[winner].is_operators
    ]
    return sorted(clusters, key=lambda cluster: (-cluster.lost, cluster.winner.pk))


def matches_between(winner: int, feeders: Collection[int], most: int) -> list[int]:
    """Return the ids of the newest rated matches of the winner and its feeders, whoever won."""
    theirs = Result.objects.filter(player__in=feeders).values("match_id")
    shared = Result.objects.filter(player=winner, match_id__in=theirs).order_by("-match_id")
    return list(shared.values_list("match_id", flat=True)[:most])


Records = dict[int, dict[int, list[int]]]
"""For each player and each of its rivals, how often they met and how often it lost."""


def _by_shared_trait() -> dict[tuple[str, str], set[int]]:
    """Return the players that share each trait, keyed by the trait's label and value."""
    marked = Player.objects.listed().exclude(Q(email="") & Q(address="") & Q(owner=None))
    found = defaultdict(set)
    for player, address, *emails in marked.values_list("pk", "address", "email", "owner__email"):
        if address:
            found["a network address", address].add(player)
        for email in filter(None, emails):
            mailbox = re.sub(r"\+[^@]*@", "@", email.strip().casefold())
            found[f"the email {mailbox}", mailbox].add(player)
    return found


def _records(players: set[int]) -> Records:
    found: Records = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for player, rivals in PlayerSummary.objects.values_list("player", "rivals").iterator():
        for rival, ahead, level, behind in rivals if player in players else ():
            found[player][rival][0] += ahead + level + behind
            found[player][rival][1] += behind
    return found


def _feeders_by_winner(members: set[int], records: Records) -> dict[int, set[int]]:
    found = defaultdict(set)
    for member in members:
        for rival, (met, lost) in records[member].items():
            if lost >= LOST_SHARE * met:
                found[rival].add(member)
    return found


def _feeder(player: Player, rivals: dict[int, list[int]], winner: int) -> Feeder:
    met, lost = rivals[winner]
    return Feeder(player, met, lost, sum(each for each, _ in rivals.values()) - met)
