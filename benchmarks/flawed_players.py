"""Players with different kinds of weakness. No level was rated against any of them."""

import random
import zlib
from collections.abc import Callable, Sequence

from arena_games import engines, reviews
from arena_games.engines.search import GeneralSearch
from arena_games.environment import Environment
from arena_games.steps import Setup
from arena_games.yardstick import replaying
from arena_games.yardstick.playing import Player

Choice = Callable[[Environment, random.Random], str]


def as_player(choose: Choice, name: str) -> Player:
    def replies(envs: Sequence[Environment]) -> list[str]:
        return [choose(env, random.Random(f"{name} {env.seed} {env.actions}")) for env in envs]

    return replies


def bot(policy: str) -> Choice:
    """Return a house bot with its own random seeds, which are not tied to its opponent's."""
    return lambda env, rng: env.bot_reply(policy, seed=rng.getrandbits(53))


def silent(share: float) -> Choice:
    return lambda env, rng: "" if rng.random() < share else bot("random")(env, rng)


def slipping(share: float) -> Choice:
    return lambda env, rng: bot("random" if rng.random() < share else "reference")(env, rng)


def blind(share: float) -> Choice:
    """Return a reference bot that overlooks a share of the moves at each stage of a game.

    In place of an overlooked move, it plays the first legal one that it sees.
    """

    def choose(env: Environment, rng: random.Random) -> str:
        def sees(move: str) -> bool:
            return zlib.crc32(f"{move} {len(env.actions) // 2 % 5}".encode()) / 2**32 >= share

        wanted = bot("reference")(env, rng)
        return next(filter(sees, [wanted, *(env.legal_moves() or ())]), wanted)

    return choose


def shallow(budget: int, moves: int) -> Choice:
    """Return a player that searches with a small budget.

    Where the general search cannot play, it takes the best of `moves` random moves.
    """

    def choose(env: Environment, rng: random.Random) -> str:
        game, position = env.game, _position_of(env)
        if not (game.hidden or game.seats == 1):
            return GeneralSearch().choose(position, budget, rng) or ""
        seen = [bot("random")(env, rng) for _ in range(moves)]
        values = reviews.values(position, seen) if engines.grader_of(game) else {}
        return max(seen, key=lambda move: values.get(move, -1))

    return choose


def one_move_ahead(env: Environment, rng: random.Random) -> str:
    """Choose a move that wins at once, or else a random one that does not lose at once.

    In a game with secrets it cannot try a move, so there it is the random bot.
    """
    position, usual = _position_of(env), bot("random")(env, rng)

    def outcome(move: str) -> float:
        match = position.imagine(rng)
        match.apply(move)
        return match.rewards[position.seat] if match.rewards else 0

    return usual if env.game.hidden else max([usual, *position.legal], key=outcome)


def _position_of(env: Environment) -> engines.Position:
    setup = Setup(env.game.id, env.game.rules_version, env.seed, env.num_players)
    return replaying.opened(setup, env.actions).position()
