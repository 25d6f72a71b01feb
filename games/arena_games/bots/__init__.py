"""House bot policies. A policy sees one seat's view and nothing else."""

import pkgutil
import random
from collections.abc import Callable

from arena_games.game import Game
from arena_games.steps import View

Policy = Callable[[View, random.Random], str]


def reply(game: Game, policy: str, view: View, seed: int, move_number: int) -> str:
    """What a bot plays. The same position of the same match always gets the same reply."""
    choose: Policy = pkgutil.resolve_name(game.bots[policy])
    return choose(view, random.Random(f"{seed}:{move_number}"))
