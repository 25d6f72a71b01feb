"""Which matches a run plays. Nothing here depends on the variants' names or order."""

import hashlib
from collections.abc import Iterator
from itertools import combinations

from arena_games import catalog
from arena_games.game import Game
from matches.actions.starting import SEED_BITS
from tournaments.config.profiles import Profile, ProfileError
from tournaments.models import Fixture, RunKind

Lineup = list[str | None]


def fixtures(kind: str, profile: Profile) -> list[Fixture]:
    """Unsaved, round by round. Every variant gets the same deals."""
    ordered = sorted(
        profile.profiles, key=lambda contestant: (contestant.fingerprint, contestant.name)
    )
    names = [contestant.name for contestant in ordered]
    racing = kind in (RunKind.RACE, RunKind.SMOKE)
    if not racing and len(names) < 2:
        raise ProfileError("Ranking needs two profiles or more. Add one, such as `bot: random`.")
    opens = kind == RunKind.RANK and profile.openings
    made = []
    for number in range(1, 2 if racing else profile.rounds + 1):
        for game in sorted(map(catalog.find, profile.game_ids), key=lambda game: game.id):
            if game.seats > (1 if racing else 2) and "random" not in game.bots:
                raise ProfileError(f"{game.id} has no house bot to fill its other seats.")
            seed = _seed(profile.seed, number, game.id)
            lineups = (
                _alone(names, game.seats)
                if racing or game.seats == 1
                else _paired(names, game.seats)
            )
            made += [
                Fixture(
                    unit=f"{game.id} {seed}{pair}",
                    round=number,
                    game=game.id,
                    seed=seed,
                    lineup=lineup,
                    opening_moves=opening_moves(game) if opens else 0,
                )
                for pair, lineup in lineups
            ]
    return made


def opening_moves(game: Game) -> int:
    """Without chance, two players at temperature 0 would play the same match in every round.

    Both seatings of a pair share a seed, and so an opening: its luck cancels out.
    """
    if game.chance or game.hidden or game.talk or game.seats == 1 or "random" not in game.bots:
        return 0
    return game.seats * (1 if game.length == "short" else 2)


def _seed(run_seed: int, number: int, game: str) -> int:
    digest = hashlib.sha256(f"{run_seed} {number} {game}".encode()).digest()
    return int.from_bytes(digest[:8]) >> 64 - SEED_BITS


def _alone(names: list[str], seats: int) -> Iterator[tuple[str, Lineup]]:
    for name in names:
        yield "", [name, *[None] * (seats - 1)]


def _paired(names: list[str], seats: int) -> Iterator[tuple[str, Lineup]]:
    """Each pair takes every two neighbouring seats both ways round, so neither has an edge."""
    for (i, one), (j, other) in combinations(enumerate(names), 2):
        for turn in range(seats if seats > 2 else 1):
            for pair in ((one, other), (other, one)):
                lineup: Lineup = [*pair, *[None] * (seats - 2)]
                yield f" {i}-{j}", lineup[-turn:] + lineup[:-turn]
