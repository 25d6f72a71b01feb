"""Deals, and choosing them so that a block gives each player the same roles."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from arena_games import catalog
from arena_games.game import Game
from arena_games.steps import Setup, Step
from matches.actions import starting
from tournaments.definitions import RunRefusedError
from tournaments.models import Fixture

MOST_DRAWS = 2000
"""The most deals drawn in search of one that fits.

Six seats of Secret Mafia can hold their roles in 180 ways.
"""


@dataclass(frozen=True)
class Deal:
    seed: int
    roles: Sequence[str]
    sides: Sequence[int]
    """The side of each seat, numbered from 0 in the order of their first seats."""


def deal_of(game: Game, seed: int) -> Deal:
    """Return what a seed deals. It asks a referee, so call it in no transaction."""
    setup = Setup(game.id, game.rules_version, seed, game.seats)
    return _deal(setup, starting.opening_of(setup))


class Dealer:
    """Draws one game's deals. Those that did not fit are kept for a later match."""

    def __init__(self, game: str) -> None:
        self.game = catalog.games()[game]
        self._spare: list[Deal] = []

    def draw(self) -> Deal:
        return _deal(*starting.deal(self.game, self.game.seats))

    def fresh(self, first: Deal, seatings: Sequence[Sequence[int]]) -> list[Deal]:
        """Return a deal for each match of a block, so that all get each of `first`'s roles."""
        owed = {player: Counter(first.roles) for player in seatings[0]}
        chosen: list[Deal] = []
        for seating in seatings:
            may_take = [set(+owed[player]) for player in seating]
            chosen.append(self.fitting(may_take) if chosen else first)
            for player, role in zip(seating, chosen[-1].roles, strict=True):
                owed[player][role] -= 1
        return chosen

    def fitting(self, may_take: Sequence[set[str]]) -> Deal:
        """Return a deal that gives each seat one of its roles, or else the nearest found."""

        def misfits(deal: Deal) -> int:
            return sum(role not in roles for role, roles in zip(deal.roles, may_take, strict=True))

        best = self._best(misfits)
        self._spare.remove(best)
        return best

    def _best(self, misfits: Callable[[Deal], int]) -> Deal:
        if found := next((deal for deal in self._spare if not misfits(deal)), None):
            return found
        while len(self._spare) < MOST_DRAWS:
            self._spare.append(self.draw())
            if not misfits(self._spare[-1]):
                return self._spare[-1]
        return min(self._spare, key=misfits)


def _deal(setup: Setup, opening: object) -> Deal:
    if not isinstance(opening, Step):
        raise RunRefusedError(f"{setup.game} failed to start, so it cannot be scheduled.")
    teams = list(dict.fromkeys(opening.teams))
    return Deal(setup.seed, opening.roles, [teams.index(team) for team in opening.teams])


def another_seed(fixture: Fixture) -> int:
    """Return the seed of a new deal that gives each seat the role that it has in the fixture."""
    if (game := catalog.games().get(fixture.game)) is None:
        return fixture.seed
    try:
        roles = deal_of(game, fixture.seed).roles
        return Dealer(game.id).fitting([{role} for role in roles]).seed
    except RunRefusedError:  # Its matches will be void until it is cancelled.
        return starting.new_setup(game, game.seats).seed


def setup_of(fixture: Fixture, horizon: int | None = None) -> Setup:
    game = catalog.games()[fixture.game]
    last_move = None if fixture.position is None else len(fixture.position) + 1
    return Setup(game.id, game.rules_version, fixture.seed, len(fixture.lineup), horizon, last_move)
