"""The seeds of a final's matches, chosen so that a block gives each entry the same roles."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from arena_games import catalog
from arena_games.steps import Setup, Step
from competitions.models import Fixture, RefusedError
from matches.actions import starting

MOST_DRAWS = 2000
"""For one deal. Six seats of Secret Mafia can hold their roles in 180 ways."""


@dataclass(frozen=True)
class Deal:
    seed: int
    roles: Sequence[str]
    sides: Sequence[int]


class Dealer:
    """Draws one game's deals. Those that did not fit are kept for a later match."""

    def __init__(self, game: str) -> None:
        self._game = catalog.games()[game]
        self._spare: list[Deal] = []

    def draw(self) -> Deal:
        return _deal(*starting.deal(self._game, self._game.seats))

    def fresh(self, first: Deal, seatings: Sequence[Sequence[int]]) -> list[Deal]:
        """A deal for each match of a block, such that every player gets each of `first`'s roles."""
        owed = {player: Counter(first.roles) for player in seatings[0]}
        chosen: list[Deal] = []
        for seating in seatings:
            may_take = [set(+owed[player]) for player in seating]
            chosen.append(self.fitting(may_take) if chosen else first)
            for player, role in zip(seating, chosen[-1].roles, strict=True):
                owed[player][role] -= 1
        return chosen

    def fitting(self, may_take: Sequence[set[str]]) -> Deal:
        """A deal that gives each seat one of its roles, or else the nearest that was found."""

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
        raise RefusedError(f"{setup.game} failed to start, so it cannot be scheduled.")
    return Deal(setup.seed, opening.roles, opening.teams)


def another_seed(fixture: Fixture) -> int:
    """Return the seed of a new deal that gives each seat the role that it has in the fixture."""
    if (game := catalog.games().get(fixture.game)) is None:
        return fixture.seed
    setup = setup_of(fixture)
    try:
        roles = _deal(setup, starting.opening_of(setup)).roles
        return Dealer(game.id).fitting([{role} for role in roles]).seed
    except RefusedError:  # The game fails to start. Its matches will be void until it is cancelled.
        return starting.new_setup(game, setup.seats).seed


def setup_of(fixture: Fixture) -> Setup:
    game = catalog.games()[fixture.game]
    return Setup(game.id, game.rules_version, fixture.seed, len(fixture.players))
