"""Measuring how much of a game's results its luck explains, and how much they then scatter."""

from statistics import fmean

from arena_games import bots, engines
from arena_games.bots import lineups, ratings
from arena_games.game import Game
from arena_games.running_game import RunningGame
from arena_games.steps import Setup
from arena_games.yardstick import assessing, replaying
from arena_games.yardstick.rating import DealResult, Evidence

_LEAST_GAIN = 0.1
"""The least share of the variance that luck must explain to be worth computing."""
_FIRST_SEED = 10**12


def measure(game: Game, deals: int) -> dict[str, float]:
    """Return the game's `luck_weight` and `scatter`, from `deals` deals at each mixed level."""
    if game.seats == 1:
        return {"scatter": round(fmean(_solo_scatter(game, n, deals) for n in range(1, 5)), 2)}
    seeds = range(_FIRST_SEED, _FIRST_SEED + deals * len(bots.MIXED_LEVELS))
    levels = list(bots.MIXED_LEVELS) * deals
    played = [_between_equals(game, level, seed) for level, seed in zip(levels, seeds, strict=True)]

    def scatter(weight: float) -> float:
        return fmean(4 * (won - weight * luck) ** 2 / count for won, luck, count in played)

    weight = sum(won * luck for won, luck, _ in played) / (sum(p[1] ** 2 for p in played) or 1)
    weight = weight if scatter(weight) <= (1 - _LEAST_GAIN) * scatter(0) else 0
    found = {"luck_weight": weight, "scatter": scatter(weight), "raw_scatter": scatter(0)}
    return {name: round(value, 2) for name, value in found.items()}


def _between_equals(game: Game, level: str, seed: int) -> tuple[float, float, int]:
    """Play a deal between equal bots, and return its excess points, luck and number of matches.

    Excess points are those above 0.5 a match.
    """
    setup, won, luck = Setup(game.id, game.rules_version, seed, game.seats), 0.0, 0.0
    sides = lineups.sides(replaying.opened(setup).rules.teams())
    for number, own in enumerate(sides, 1):
        seeds = [-seed * number if seat in own else seed for seat in range(game.seats)]
        ended, actions = _played(setup, level, seeds)
        won += lineups.points(own, ended.rewards or ()) - 0.5
        if game.seats == 2 and engines.grader_of(game):
            luck += assessing.graded(setup, actions, own, level, with_luck=True, with_regret=False)[
                "luck"
            ]
    return won, luck, len(sides)


def _solo_scatter(game: Game, number: int, deals: int) -> float:
    rated, results = ratings.of_levels(game.id), []
    for seed in range(_FIRST_SEED + number * deals, _FIRST_SEED + (number + 1) * deals):
        setup = Setup(game.id, game.rules_version, seed, 1)
        _, actions = _played(setup, bots.LEVELS[number], [-seed])
        points = assessing.against_the_levels(setup, actions, forfeited=False)["points"]
        results.append(DealResult([rated[level] for level in points], list(points.values())))
    return Evidence(rated[bots.STRONGEST], results).dispersion


def _played(setup: Setup, level: str, seeds: list[int]) -> tuple[RunningGame, list[str]]:
    """Play a match with one level in every seat, and return the match and its actions.

    Each seat has its own seed, since a player's choices are independent of its opponent's.
    """
    running, actions = replaying.opened(setup), list[str]()
    while (seat := running.to_move) is not None:
        reply = bots.play(running.position(), level, seeds[seat], running.moves)
        actions.append(running.play(reply).action)
    return running, actions
