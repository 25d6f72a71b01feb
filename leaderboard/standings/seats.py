"""Reading results and players from the database, in the form that the ranking takes."""

import math
from dataclasses import dataclass

import numpy as np
from django.db.models import Q

from agents.models import Kind, Player
from arena_games import catalog
from leaderboard import levels
from leaderboard.maths.ranking import Entrant
from leaderboard.maths.seats import COLUMNS, OUTCOMES, Seats, pooled
from leaderboard.models import Ladder, Rating, Result
from leaderboard.rules import METHOD

_OUTCOMES = {outcome: index for index, outcome in enumerate(OUTCOMES)}


def load(results: Q) -> tuple[Seats, list[str]]:
    """Load one game's seats, and the names of the roles that their `role` indexes."""
    roles: dict[str, int] = {}
    rows = Result.objects.filter(results).order_by("id").values_list(*COLUMNS).iterator(10_000)
    records = (
        (
            *plain,
            math.nan if cost is None else cost,
            roles.setdefault(role, len(roles)),
            _OUTCOMES[outcome],
            ended_at.timestamp(),
        )
        for *plain, cost, role, outcome, ended_at in rows
    )
    return np.fromiter(records, list(COLUMNS.items())), list(roles)


@dataclass(frozen=True)
class Roster:
    """Everybody who has a result on a ladder."""

    entrants: dict[int, Entrant]
    copies: dict[int, list[int]]
    """The first bot of each policy, and the later ones that are ranked as part of it."""

    def merged(self, seats: Seats) -> Seats:
        for first, later in self.copies.items():
            seats = pooled(seats, later, first)
        return seats


def terms(ladder: Ladder) -> str:
    """Return a string of everything besides results that a ladder's standings depend on."""
    players = Player.objects
    flagged = players.vouched_for(), players.filter(banned=True), players.filter(retired=True)
    ids = [sorted(each.values_list("pk", flat=True)) for each in flagged]
    rated = [levels.of_game(game) for game in catalog.games()]
    return repr([METHOD, ladder.games, ids, rated])


def roster(ladder: str) -> Roster:
    """Load a ladder's players. Call this after loading results, so that it has all of theirs."""
    rated = Rating.objects.filter(ladder=ladder).values("player")
    vouched = set(Player.objects.vouched_for().values_list("pk", flat=True))
    players = Player.objects.filter(Q(pk__in=rated) | Q(kind=Kind.BOT)).order_by("id")
    entrants = {
        player.pk: Entrant(
            policy=player.policy if player.kind == Kind.BOT else "",
            house=player.is_operators,
            vouched=player.pk in vouched,
            person=player.kind == Kind.HUMAN,
            active=not (player.banned or player.retired),
        )
        for player in players.only("kind", "policy", "owner", "banned", "retired")
    }
    bots: dict[str, list[int]] = {}
    for player, entrant in entrants.items():
        if entrant.policy:
            bots.setdefault(entrant.policy, []).append(player)
    return Roster(entrants, {first: later for first, *later in bots.values() if later})
