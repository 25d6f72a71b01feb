"""How often the 95% Bradley-Terry intervals hold the true rating, on simulated matches."""

from dataclasses import dataclass

import numpy as np

from leaderboard.maths.bradley_terry import fit_seats

FIRST_SEAT_ADVANTAGE = 0.4


@dataclass(frozen=True)
class Scenario:
    players: int
    matches: int
    seats: int
    ties: float = 0


SCENARIOS = {
    "duels": Scenario(12, 1200, 2),
    "duels with ties": Scenario(12, 1200, 2, ties=0.2),
    "four seats, ranked": Scenario(12, 800, 4),
    "eight seats, ranked": Scenario(20, 800, 8),
    "duels, 30 each": Scenario(12, 180, 2, ties=0.2),
    "duels, 3 each": Scenario(12, 18, 2, ties=0.2),
    "four seats, 30 each": Scenario(12, 90, 4),
}


def coverage(scenario: Scenario, trials: int, seed: int = 0) -> float:
    rng = np.random.default_rng(seed)
    players, matches, seats = scenario.players, scenario.matches, scenario.seats
    match, seat = np.divmod(np.arange(matches * seats), seats)
    held: list[bool] = []
    for _ in range(trials):
        truth = rng.normal(0, 0.7, players)
        player = rng.random((matches, players)).argsort(axis=1)[:, :seats]
        strength = truth[player] + FIRST_SEAT_ADVANTAGE * (np.arange(seats) == 0)
        # Gumbel noise makes every pair of seats a Bradley-Terry duel.
        rank = (-strength - rng.gumbel(size=strength.shape)).argsort(axis=1).argsort(axis=1)
        if scenario.ties:
            # Ties take equally from wins and losses, which keeps the expected score.
            win = 1 / (1 + np.exp(strength[:, 1] - strength[:, 0]))
            half, draw = scenario.ties * np.minimum(win, 1 - win), rng.random(matches)
            rank = np.c_[draw > win + half, draw < win - half].astype(np.int64)
        fit = fit_seats(match, player.ravel(), seat, rank.ravel(), seat, seat >= 0, players)
        if fit.connected.any():
            truth -= truth[fit.connected].mean()
            held.extend(((fit.low <= truth) & (truth <= fit.high))[fit.connected])
    return float(np.mean(held))
