import re
from dataclasses import replace
from functools import cache
from typing import Any

from arena_games import words
from arena_games.replies import Grammar
from arena_games.rules.base import Rules
from arena_games.rules.messages import describe
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.Codenames.env import CodenamesEnv

_SPYMASTERS = (0, 2)
_COLOURS = {"R": "red", "B": "blue", "N": "neutral", "A": "assassin"}
_LONGEST_BOARD_WORD = 7
_LONGEST_CLUE = 20
_HIGHEST_NUMBER = 9
"""The highest number that a clue may have, since no team has more words.

Without this limit and the one on a clue's length, a clue could spell out the whole key.
"""
_PASS = "[pass]"


class CorrectedCodenamesEnv(CodenamesEnv):
    def __init__(self, hardcore: bool = False, max_turns: int = 80) -> None:
        self.hardcore, self.max_turns = hardcore, max_turns

    @property
    def word_list(self) -> tuple[str, ...]:
        return _board_words(self.hardcore)

    def reset(self, num_players: int, seed: int | None = None) -> None:
        super().reset(num_players, seed)
        self.state.max_turns -= 1  # The library checks the limit before it counts the move.

    def step(self, action: str) -> Any:
        seat, text = self.state.current_player_id, action.strip("[]")
        problem = self._clue_problem(text) if seat in _SPYMASTERS else self._guess_problem(text)
        if problem:
            if not self.state.set_invalid_move(reason=problem):
                return self.state.step()
            # The library's own penalty for an unreadable move is the loss of the team's turn.
            self.state.made_invalid_move = False
            return super().step("")
        if action == _PASS:
            describe(self.state, f"Player {seat} passes.")
        result = super().step(action)
        if self.state.done and text in self.board:
            describe(self.state, f"The last guess was [{text}]: {_COLOURS[self.board[text]]}.")
        return result

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n"
            "A clue is letters only and may not be part of a board word either. Its number is "
            f"from 0 to {_HIGHEST_NUMBER}. After {self.max_turns} clues, guesses and passes in "
            "all, the team with more of its words revealed wins."
        )

    def _resolve_game(self) -> None:
        """End the game with the real turn limit in its reason, where the library always says 80."""
        super()._resolve_game()
        for told in self.state.game_info.values():
            told["reason"] = told["reason"].replace("(80)", f"({self.max_turns})")

    def _clue_problem(self, text: str) -> str | None:
        clue, _, number = text.rpartition(" ")
        if not clue.isalpha() or len(clue) > _LONGEST_CLUE:
            return f"A clue is one word of at most {_LONGEST_CLUE} letters, then a number."
        if not 0 <= int(number) <= _HIGHEST_NUMBER:
            return f"The number must be from 0 to {_HIGHEST_NUMBER}."
        for word in self.board:
            if word in clue or clue in word:
                return f"A clue may not contain, or be part of, the board word '{word}'."
        return None

    def _guess_problem(self, word: str) -> str | None:
        if word in self.state.game_state["guessed_words"]:
            return "That word is already revealed."
        return None if word in self.board or word == "pass" else "That word is not on the board."


class Codenames(Rules):
    env_class = CorrectedCodenamesEnv
    moves = {
        r"(?:clue: ?)?([a-z]+(?:[ '_-][a-z]+){0,2}) ?[ ,:] ?(-?\d+)": "[{} {}]",
        r"(?:guess: ?)?([a-z]+)": "[{}]",
    }
    plays_on = True

    @classmethod
    def warm_up(cls) -> None:
        _board_words(False)
        _board_words(True)

    def grammar(self) -> Grammar:
        return replace(super().grammar(), spell=self._spell_for_role)

    def legal_moves(self) -> list[str] | None:
        if self.to_move in _SPYMASTERS:
            return None
        revealed = self.data["guessed_words"]
        return [*(f"[{word}]" for word in self.env.board if word not in revealed), _PASS]

    def view(self, seat: int | None) -> View:
        board, revealed = self.env.board, self.data["guessed_words"]
        guessing = self.to_move not in _SPYMASTERS
        hidden = [_COLOURS[colour] for word, colour in board.items() if word not in revealed]
        clue = {"word": self.data["last_clue"], "number": self.data["last_number"]}
        return {
            "phase": "guess" if guessing else "clue",
            "team": "red" if self.to_move < 2 else "blue",
            "words": list(board),
            "revealed": [word in revealed for word in board],
            "colours": [
                _COLOURS[colour] if seat in _SPYMASTERS or word in revealed else None
                for word, colour in board.items()
            ],
            "words_left": {team: hidden.count(team) for team in ("red", "blue")},
            "clue": clue if guessing else None,
            "guesses_left": self.data["remaining_guesses"] if guessing else 0,
            "turns_left": self.env.max_turns - self.state.turn,
        }

    def teams(self) -> list[int]:
        return [0, 0, 1, 1]

    def roles(self) -> list[str]:
        return ["Spymaster", "Operative"] * 2

    def _spell_for_role(self, text: str) -> str | None:
        """Read the text as a move only if it suits the role on turn.

        An operative who quotes the clue is not giving one, and a spymaster never guesses.
        """
        action = self.spell(text)
        is_clue = action is not None and re.search(r"\d", action) is not None
        return action if is_clue == (self.to_move in _SPYMASTERS) else None


@cache
def _board_words(hardcore: bool) -> tuple[str, ...]:
    nouns = words.nouns(everyday=not hardcore)
    return tuple(word for word in nouns if len(word) <= _LONGEST_BOARD_WORD and word != "pass")
