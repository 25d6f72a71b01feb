"""Who takes which seat on one deal. Everybody who is compared gets the same seats and roles."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from arena_games.bots import lineups
from arena_games.game import Game
from arena_games.steps import Setup, Step
from matches.actions import starting
from tournaments.config.profiles import Profile, ProfileError

Lineup = list[str | None]
"""A name for each seat, or None for one of the house's random bots."""


@dataclass(frozen=True)
class Seating:
    """The line-ups for one deal of a game."""

    game: Game
    seed: int
    profile: Profile

    @property
    def is_mixed(self) -> bool:
        return self.profile.lineup == "mixed" and self.game.seats > 2

    def paired(self, one: str, other: str) -> list[Lineup]:
        """As the two teams, or else in every two neighbouring seats, both ways round."""
        seats = self.game.seats
        if self.game.teams or seats == 2:
            return self.against(one, other)
        return [
            self._filled({turn: first, (turn + 1) % seats: second})
            for turn in range(seats)
            for first, second in ((one, other), (other, one))
        ]

    def against(self, one: str, other: str) -> list[Lineup]:
        """The first takes each side in turn, and the other every seat that is left."""
        seats = range(self.game.seats)
        return [[one if seat in own else other for seat in seats] for own in self._sides]

    def among_fillers(self, name: str) -> list[Lineup]:
        return [self._filled(dict.fromkeys(own, name)) for own in self._sides]

    @cached_property
    def _sides(self) -> list[lineups.Seats]:
        """A game may deal its teams, so they are known only once it has been opened."""
        game = self.game
        if self.is_mixed or not game.teams:
            return lineups.sides(range(game.seats))
        opening = starting.opening_of(Setup(game.id, game.rules_version, self.seed, game.seats))
        if not isinstance(opening, Step):
            raise ProfileError(f"{game.id} could not be dealt. {opening}")
        return lineups.sides(opening.teams)

    def _filled(self, taken: Mapping[int, str]) -> Lineup:
        game, fillers = self.game, [each.name for each in self.profile.fillers_of(self.game)]
        if len(taken) < game.seats and not (fillers or "random" in game.bots):
            raise ProfileError(
                f"{game.id} has no house bot to fill its other seats. Name a model under fillers."
            )
        return [
            taken.get(seat, fillers[seat % len(fillers)] if fillers else None)
            for seat in range(game.seats)
        ]
