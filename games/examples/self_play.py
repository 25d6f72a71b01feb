"""Learn tic-tac-toe by self-play with a table of move values, then play the random bot."""

import random
from collections import defaultdict

import arena_games
from arena_games.environment import Environment

rng = random.Random(0)
worth: dict[tuple[str, str], float] = defaultdict(float)
"""The learned value of each move in each position, for the seat that makes it."""


def choose(env: Environment, explore: float) -> tuple[str, str]:
    position, moves = str(env.view()["board"]), env.legal_moves() or []
    if rng.random() < explore:
        return position, rng.choice(moves)
    return position, max(moves, key=lambda move: worth[position, move])


def play(env: Environment, seed: int, explore: float, seat: int = 0) -> float:
    """Play a match, and return the reward of `seat`. While exploring, learn from both seats."""
    env.reset(seed=seed, seat=seat)
    made = []
    while not env.done:
        made.append((env.seat, choose(env, explore)))
        env.step(made[-1][1][1])
    rewards = env.close()[0] or {}
    for mover, choice in made if explore else ():
        worth[choice] += 0.2 * (rewards[mover] - worth[choice])
    return rewards[seat]


alone = arena_games.make("TicTacToe-v0")
against_the_bot = arena_games.make("TicTacToe-v0", opponent="random")
for batch in range(20):
    results = [play(against_the_bot, seed, 0, seat=seed % 2) for seed in range(200)]
    won, lost = results.count(1), results.count(-1)
    print(f"After {2000 * batch:,} matches: won {won} and lost {lost} of 200")
    if won >= 160 and lost <= 10:
        break
    for seed in range(2000):
        play(alone, seed, 0.3)
