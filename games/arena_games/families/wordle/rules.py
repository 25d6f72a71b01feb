from arena_games.rules.word_puzzle import WordPuzzle
from arena_games.textarena_compat.ta.envs.Wordle.env import WordleEnv


class Env(WordleEnv):
    def _get_percentage_completion(self) -> float:
        """The library tells the player that the best guess counts, but scores the last."""
        history = self.state.game_state["guess_history"]
        best = max((marks.count("G") + marks.count("Y") / 2 for _, marks in history), default=0)
        return float(best / self.word_length)


class Wordle(WordPuzzle):
    env_class = Env
    keeps_progress = True
