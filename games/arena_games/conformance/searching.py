"""Checks of a game's `redeal` method and of its engine."""

import pkgutil
import random
from collections.abc import Iterator

from arena_games import bots, engines, reviews
from arena_games.conformance.playing import seat_positions
from arena_games.engines.search import GeneralSearch
from arena_games.game import Game
from arena_games.rules.base import Rules
from arena_games.running_game import RunningGame

_MOVES_PLAYED_ON = 40
_OTHER_SEEDS = 1, 3, 5, 7
"""The seeds of further redeals.

Several are needed, since a secret with few possible values may be drawn the same twice running.
"""


def redealing_faults(game: Game) -> Iterator[str]:
    """Yield the faults of the game's `redeal`.

    A redealt match must look the same to its seat, and keep no trace of the real secrets.
    """
    redeals = pkgutil.resolve_name(game.rules).redeal is not Rules.redeal
    if not (redeals or isinstance(engines.engine_of(game), GeneralSearch)):
        return
    if game.hidden and not redeals:
        yield "The general search needs `redeal` in a game with secrets."
    futures_differ = not (game.hidden or (game.has_luck_in_play and game.seats > 1))
    for running in _sampled(game):
        seat, twin = running.rules.to_move, _imagined(running, 1)
        if twin.view(seat) != running.view(seat):
            yield f"Redealing changes what seat {seat} sees after {running.moves} moves."
        future = _future(_imagined(running, 2))
        if future != _future(_imagined(twin, 2)):
            yield f"What is redealt after {running.moves} moves depends on the earlier secrets."
        others = (_future(_imagined(running, seed)) for seed in _OTHER_SEEDS)
        futures_differ = futures_differ or any(other != future for other in others)
    if not futures_differ:
        yield "Redealing never changes a secret or the luck to come."


def engine_faults(game: Game) -> Iterator[str]:
    """Yield the faults of the game's engine.

    Its cheapest level and its grader must give legal moves, and the same ones each time.
    """
    searching = (p for p in bots.policies(game) if p != "random" and bots.uses_engine(game, p))
    cheapest = next(searching, None)
    grader = engines.grader_of(game)
    for running in _sampled(game, every=9):
        position = running.position()
        if cheapest:
            reply = bots.play(position, cheapest, 1, running.moves)
            if why := running.with_other_luck(0).play(reply).why_invalid:
                yield f"Its {cheapest} bot plays {reply}: {why}"
            if reply != bots.play(running.position(), cheapest, 1, running.moves):
                yield f"Its {cheapest} bot does not play the same move each time."
        if grader and grader.is_installed():
            values = reviews.values(position, position.legal[:1])
            if not all(-1 <= value <= 1 for value in values.values()):
                yield f"Its values are not all from -1 to 1: {values}"
            lists_all = position.legal and not game.prompting.lists_some_moves
            if lists_all and not set(values) <= set(position.legal):
                yield f"It values moves that are not listed: {values}"


def _sampled(game: Game, every: int = 3) -> Iterator[RunningGame]:
    count = 18 if "random" in bots.policies(game) else 0
    for each, _ in seat_positions(game, count):
        # A solo game may end, or have no secret left, after one move.
        if each.moves % every == 1 % every or (game.seats == 1 and not each.moves):
            yield each


def _imagined(running: RunningGame, seed: int) -> RunningGame:
    twin = running.position().imagine(random.Random(seed))
    assert isinstance(twin, RunningGame)
    return twin


def _future(running: RunningGame) -> list[object]:
    """Play on with random bots, and return every seat's views along the way and then the rewards.

    Many games have an empty view, so the game's messages are returned too.
    """
    seen: list[object] = []
    while running.to_move is not None and len(seen) < _MOVES_PLAYED_ON:
        views = [running.view(n, with_display=False) for n in running.rules.seats]
        step = running.play(bots.play(running.position(), "random", 0, running.moves))
        seen.append((views, step.messages, step.reason))
    return [*seen, running.rewards]
