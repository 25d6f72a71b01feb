"""Roughly how long a person takes over a match of each family. These are model-labelled."""

from games.game import Game

LENGTHS = {"short": "under 5 min", "medium": "5 to 15 min", "long": "over 15 min"}

_SHORT = {
    *("TicTacToe", "ConnectFour", "SimpleTak", "Nim", "PigDice", "KuhnPoker", "ColonelBlotto"),
    *("Chopsticks", "ReverseTicTacToe", "WildTicTacToe", "ThreePlayerTicTacToe", "IndianPoker"),
    *("IteratedMatchingPennies", "IteratedRockPaperScissors", "IteratedTwoThirdsAverage"),
    *("GameOfPureStrategy", "HighSociety", "Bandit", "Blackjack", "Secretary", "Countdown"),
    *("GuessTheNumber", "ThreeCardMonte", "FrozenLake", "TowerOfHanoi", "Hangman", "Wordle"),
}
_LONG = {
    *("Chess", "SecretMafia", "Codenames", "Stratego", "Checkers", "LinesOfAction", "Crusade"),
    *("Taboo", "SpiteAndMalice", "Game2048", "UltimateTicTacToe", "Breakthrough"),
}


def usual_length(game: Game) -> str:
    return "short" if game.family in _SHORT else "long" if game.family in _LONG else "medium"
