"""Seeded matches between bots, to see a game's prompts without a model."""

import re
from collections.abc import Iterator

from arena_games import catalog
from arena_games.game import Game
from arena_games.judging.rehearsal import any_verdict
from arena_games.prompts.history import SeatHistory
from arena_games.referee.pool import History, referees
from arena_games.steps import JUDGE, Setup, Step, view_for


def turns_of(
    game: Game, seed: int = 0, horizon: int | None = None
) -> Iterator[tuple[SeatHistory, History]]:
    """Play a match, and yield for each turn the seat's history and the referee's `History`.

    A seat's history is one object, which grows as the match goes on.
    """
    setup = Setup(game.id, game.rules_version, seed, game.seats, horizon)
    seats = [SeatHistory(game, seat) for seat in range(game.seats)]
    steps, mover, reply = [referees.open(setup)], None, ""
    script = _script(game, seed)
    while True:
        for history in seats:
            history.add(steps[-1], mover, reply)
        if (mover := steps[-1].to_move) is None:
            return
        so_far = _so_far(setup, steps)
        if mover == JUDGE:
            steps.append(referees.play(so_far, any_verdict(steps[-1])))
            continue
        yield seats[mover], so_far
        view = view_for(mover, steps[-1].views)
        if game.bots:
            reply = referees.bot_reply(game.id, "random", view, seed, len(steps))
        else:
            reply = next(script)
        steps.append(referees.play(so_far, reply))


def _so_far(setup: Setup, steps: list[Step]) -> History:
    count = len(steps)
    return History(
        setup, steps[-1].digest, lambda k: [step.action for step in steps[1 + k : count]]
    )


def _script(game: Game, seed: int) -> Iterator[str]:
    """Yield scripted replies for a variant that has no bot.

    They soon become invalid, except in a blind variant, which copies the main game's moves.
    """
    main = catalog.find(game.family)
    if main.bots and game.id.endswith("-blind"):
        for _, so_far in turns_of(main, seed):
            yield from so_far.actions_from(0)[-1:]
    example = re.search(r"\[[^\[\]]+\]", game.move_format)
    while True:
        yield example[0] if example else "Hello."
