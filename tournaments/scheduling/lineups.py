"""Who takes which seat on one deal. Everybody who is compared gets the same seats and roles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from arena_games.game import Game
from tournaments.config.profiles import Profile, ProfileError
from tournaments.scheduling import deals
from tournaments.scheduling.rotation import rotations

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
        """Seat them as the two teams, or else in every two neighbouring seats, both ways round."""
        if self.game.teams or self.game.seats == 2:
            return self.against(one, other)
        both_ways = zip(self.among_fillers(one, other), self.among_fillers(other, one), strict=True)
        return [lineup for two in both_ways for lineup in two]

    def against(self, one: str, other: str) -> list[Lineup]:
        """Give the first each side in turn, and the other every seat that is left."""
        return self._rotated([one], other)

    def among_fillers(self, *names: str) -> list[Lineup]:
        return [self._filled(lineup) for lineup in self._rotated(names, None)]

    def _rotated(self, names: Sequence[str], rest: str | None) -> list[Lineup]:
        others = [rest] * (max(self._sides) + 1 - len(names))
        return rotations([*names, *others], self._sides)

    @cached_property
    def _sides(self) -> Sequence[int]:
        """The side of each seat. A game may deal its teams, so finding them may open the game."""
        if self.is_mixed or not self.game.teams:
            return range(self.game.seats)
        return deals.deal_of(self.game, self.seed).sides

    def _filled(self, lineup: Lineup) -> Lineup:
        game, fillers = self.game, [each.name for each in self.profile.fillers_of(self.game)]
        if None in lineup and not (fillers or "random" in game.bots):
            raise ProfileError(
                f"{game.id} has no house bot to fill its other seats. Name a model under fillers."
            )
        if not fillers:
            return lineup
        return [name or fillers[seat % len(fillers)] for seat, name in enumerate(lineup)]
