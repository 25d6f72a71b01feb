"""Valuing a guess at a secret by the groups into which its answer splits the candidates."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from arena_games.engines import solving
from arena_games.game import Game

Symbols = NDArray[np.uint8 | np.uint16]
"""An array of codes or words of one length, with a column for each and a row for each place."""
Answers = NDArray[np.int16]
"""An array of answers as numbers, with a row for each guess and a column for each secret.

A right guess gets 0.
"""

TYPICAL_CREDIT = 0.5
"""The partial credit that a match is assumed to earn if the guesses run out."""
_MOST_SECRETS = 2000


@dataclass(frozen=True)
class Guessing:
    answers: Callable[[Symbols, Symbols], Answers]
    """Returns the answer to each guess for each secret. It takes the guesses first."""
    found_within: Callable[[float, int], float]
    """Given a number of candidates and of guesses, returns how many candidates good play finds."""

    def fitting(self, secrets: Symbols, guess: Symbols, answer: int) -> Symbols:
        """Return the secrets that give this answer to one guess."""
        return secrets[:, self.answers(guess, secrets)[0] == answer]

    def merits(
        self, game: Game, guesses: Symbols, candidates: Symbols, made: int, limit: int
    ) -> list[float]:
        """Return the expected merit of each guess, after `made` of the `limit` have been used."""
        count, secrets = candidates.shape[1], some_of(candidates, _MOST_SECRETS)
        answers = self.answers(guesses, secrets)
        kinds, rows = int(answers.max()) + 1, np.arange(len(answers))[:, None]
        sizes = np.bincount((answers + kinds * rows).ravel(), minlength=kinds * len(answers))
        sizes = sizes.reshape(-1, kinds)
        shares = self._shares(count, limit - made)
        fewest = made + 1 + sum(1 - share for share in shares[1:])
        totals = np.zeros(secrets.shape[1] + 1)
        for size in np.flatnonzero(np.bincount(sizes.ravel())[1:]) + 1:
            shares = self._shares(size * count / secrets.shape[1], limit - made - 1)
            merit = (1 - shares[-1]) * solving.unsolved(game, TYPICAL_CREDIT)
            for moves, (before, after) in enumerate(pairwise(shares), made + 2):
                merit += (after - before) * solving.solved(game, moves, fewest)
            totals[size] = size * merit
        right = sizes[:, 0] * solving.solved(game, made + 1, fewest)
        return list(map(float, (right + totals[sizes[:, 1:]].sum(axis=1)) / secrets.shape[1]))

    def _shares(self, count: float, left: int) -> list[float]:
        """Return the share of the candidates that is found within 0, 1, 2 and more guesses."""
        shares = [0.0]
        while len(shares) <= left and shares[-1] < 1:
            shares.append(min(1.0, self.found_within(count, len(shares)) / count))
        return shares


def splitting_into(groups: int) -> Callable[[float, int], float]:
    """Return a `found_within` for a game in which a guess splits the candidates into `groups`.

    The first guess finds one candidate. The others fall at random among the later guesses of a full
    tree, each of which finds only one.
    """

    def found_within(count: float, guesses: int) -> float:
        later = sum(groups**depth for depth in range(1, guesses))
        return max(guesses, 1 + later * (1 - (1 - 1 / later) ** (count - 1))) if later else 1

    return found_within


def some_of(symbols: Symbols, most: int) -> Symbols:
    """Return all the symbols, or a fixed sample of `most` of them if there are more."""
    count = symbols.shape[1]
    return symbols if count <= most else symbols[:, random.Random(0).sample(range(count), most)]
