"""Our rules against OpenSpiel's, move for move."""

import random

import pytest

from arena_games.running_game import RunningGame
from tests.harness.tables import setup

pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this Python")

from tests.harness.openspiel import at_once, boards, luck

# Each has our game, its seats, how many matches are played, and the comparison.
SHARED = [
    ("TicTacToe-v0", 2, 40, boards.tic_tac_toe),
    ("ReverseTicTacToe-v0", 2, 40, boards.reverse_tic_tac_toe),
    ("UltimateTicTacToe-v0", 2, 12, boards.ultimate_tic_tac_toe),
    ("ConnectFour-v0", 2, 30, boards.connect_four),
    ("ConnectFour-v0-large", 2, 4, boards.connect_four),
    ("Othello-v0", 2, 6, boards.othello),
    ("Chess-v0-long", 2, 4, boards.chess),
    ("Nim-v0", 2, 10, boards.nim),
    ("Nim-v0-large", 2, 10, boards.nim),
    ("Breakthrough-v0", 2, 6, boards.breakthrough),
    ("Breakthrough-v0-small", 2, 10, boards.breakthrough),
    ("LinesOfAction-v0", 2, 4, boards.lines_of_action),
    ("Checkers-v0-long", 2, 10, boards.checkers),
    ("PigDice-v0-50", 2, 20, luck.pig),
    ("KuhnPoker-v0-medium", 2, 10, luck.kuhn_poker),
    ("LiarsDice-v0", 2, 5, luck.liars_dice),
    ("LiarsDice-v0-small", 2, 5, luck.liars_dice),
    ("Poker-v0", 2, 4, luck.holdem),
    ("Poker-v0", 3, 3, luck.holdem),
    ("Blackjack-v0-long", 1, 10, luck.blackjack),
    ("2048-v0", 1, 3, luck.game_2048),
    ("2048-v0-ultra-easy", 1, 3, luck.game_2048),
    ("Battleship-v0", 2, 6, luck.battleship),
    ("Battleship-v0-standard", 2, 1, luck.battleship),
    ("GameOfPureStrategy-v0", 2, 10, at_once.goofspiel),
    ("ThreePlayerGOPS-v0", 3, 10, at_once.goofspiel),
    ("ColonelBlotto-v0", 2, 4, at_once.blotto),
    ("IteratedRockPaperScissors-v0", 2, 10, at_once.rock_paper_scissors),
    ("IteratedMatchingPennies-v0", 2, 10, at_once.matching_pennies),
    ("IteratedPrisonersDilemma-v0", 2, 5, at_once.prisoners_dilemma),
    ("IteratedStagHunt-v0", 2, 5, at_once.stag_hunt),
    ("Snake-v0", 2, 20, at_once.snake),
    ("Snake-v0-standard", 2, 10, at_once.snake),
]


@pytest.mark.parametrize(("game", "seats", "matches", "compare"), SHARED)
def test_openspiel_agrees_on_turns_moves_and_results(game, seats, matches, compare):
    results_compared = sum(
        compare(RunningGame(setup(game, seed, seats), whole_views=False), random.Random(seed))
        for seed in range(matches)
    )

    assert results_compared > 0
