"""The recorded matches of each variant: the setup, and every step with its messages and views."""

import json
import lzma
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from arena_games.conformance.playing import bot_reply, next_reply, opened
from arena_games.game import Game, folder_of
from arena_games.replies import Talk
from arena_games.running_game import RunningGame
from arena_games.steps import JUDGE, NO_ACTION, Setup, Step, without_displays

SEED = 11
UNREADABLE_AT, ILLEGAL_AT = 1, 4
"""The move numbers at which a seat makes a deliberate mistake, so that refusals are recorded."""

Script = Callable[[RunningGame], Iterable[str]]
"""A function that gives the replies for a variant with no bot. It may read the game's secrets."""


def path_of(game: Game) -> Path:
    return folder_of(game.rules) / "playthroughs" / f"{game.id.replace('/', '-')}.json.xz"


def recorded(game: Game) -> list[tuple[Setup, list[Step]]]:
    matches = json.loads(lzma.decompress(path_of(game).read_bytes()))
    return [(Setup(**each["setup"]), [Step(**step) for step in each["steps"]]) for each in matches]


def record(game: Game, script: Script | None = None) -> bool:
    """Record the game's playthroughs, and return whether a file was written.

    A recording of the same rules version is never replaced.
    """
    path = path_of(game)
    if path.exists() and recorded(game)[0][0].rules_version >= game.rules_version:
        return False
    matches = [
        {
            "setup": asdict(Setup(game.id, game.rules_version, SEED, seats)),
            "steps": [asdict(as_recorded(step)) for step in play(game, seats, script)],
        }
        for seats in dict.fromkeys([game.seats, game.sizes[:3][-1]])
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(lzma.compress(json.dumps(matches).encode()))
    return True


def replayed(setup: Setup, steps: list[Step]) -> Iterator[Step]:
    """Replay the recorded actions under the present rules, and yield each step in recorded form."""
    running = RunningGame(setup)
    yield as_recorded(running.opening())
    for step in steps[1:]:
        yield as_recorded(replay(running, step))


def replay(running: RunningGame, step: Step) -> Step:
    if step.action == NO_ACTION:
        return running.refuse(step.invalid, step.why_invalid)
    return running.act(step.action)


def as_stored(step: Step) -> Step:
    return Step(**json.loads(json.dumps(vars(step))))


def as_recorded(step: Step) -> Step:
    return as_stored(replace(step, views=without_displays(step.views)))


def play(game: Game, seats: int, script: Script | None = None) -> Iterator[Step]:
    (running, step), rng = opened(game, SEED, seats), random.Random(SEED)
    scripted = iter(script(running)) if script and not game.bots else None
    yield step
    while step.to_move is not None:
        last_move = step.action.split("]")[0] + "]"
        if step.to_move == JUDGE:
            reply = bot_reply(running, step)
        elif running.moves == UNREADABLE_AT:
            reply = ""
        elif running.moves == ILLEGAL_AT and _is_refused(running, last_move):
            reply = last_move
        elif scripted:
            reply = next(scripted, "")
        elif "random" in game.bots:
            policy = "reference" if step.to_move == 0 and "reference" in game.bots else "random"
            reply = _with_speech(running, bot_reply(running, step, policy, SEED))
        else:
            reply = next_reply(running, step, rng)
        yield (step := running.play(reply))


def _is_refused(running: RunningGame, reply: str) -> bool:
    legal = running.legal_moves()
    return bool(legal and reply not in legal) and running.rules.talk() is Talk.NONE


def _with_speech(running: RunningGame, reply: str) -> str:
    if running.rules.talk() is Talk.NONE:
        return reply
    speech = f"Remark {running.moves}."
    return f"{{{speech}}}" if "{braces}" in running.game.move_format else f"{speech} {reply}"
