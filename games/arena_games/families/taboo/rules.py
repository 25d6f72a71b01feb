"""Our own rules of Taboo, on the library's cards. Its game can run out of cards, or never end."""

import json
import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.messages import announce, describe, echo
from arena_games.rules.rounds import round_of
from arena_games.steps import View
from arena_games.textarena_compat import random, ta

_LONGEST_GUESS = 80
_SHORTEST_PIECE = 3
_RECALLED = 6
"""How many of the latest clues and guesses a view holds."""
_CONTRACTION = re.compile(r"(?i)['\u2019](?=(?:ll|d|re|ve|t|m)\b)")


@cache
def all_cards() -> dict[str, dict[str, list[str]]]:
    """Return the taboo words of each secret, by category."""
    return dict(json.loads((files(f"{ta.__name__}.envs.Taboo") / "words.json").read_text("utf-8")))


def fold(text: str) -> str:
    """Return the text as lower-case words, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f'\u2019]", "", letters)))


def names_of(secret: str) -> list[str]:
    """Return the forms of a secret such as "Corona (beer)" or "Hair dryer / blow dryer"."""
    names = [secret, *re.sub(r"\(.*\)", "", secret).split(" / ")]
    return [re.sub(r"(?i)^the ", "", name) for name in names]


def _answers(secret: str) -> list[str]:
    return [fold(name).replace(" ", "") for name in names_of(secret)]


def mentions(clue: str, phrases: list[str]) -> bool:
    # A contraction keeps its apostrophe as a "q", so that "we'll" is neither "well" nor "we".
    said, *folded = (fold(_CONTRACTION.sub("q", text)) for text in (clue, *phrases))
    return any(re.search(_spellings(phrase), said) for phrase in folded if phrase)


def _spellings(phrase: str) -> str:
    """Return a pattern for the phrase, even if it is spelt out, split or made plural.

    Ordinary words that only happen to join up, as "us a" does to "USA", are not a mention.
    """
    letters = phrase.replace(" ", "")
    cuts = range(_SHORTEST_PIECE, len(letters) - _SHORTEST_PIECE + 1)
    ways = [phrase.replace(" ", " ?"), " ".join(letters)]
    ways += [f"{letters[:cut]} {letters[cut:]}" for cut in cuts]
    plural = "e?s" if letters.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
    return rf"\b(?:{'|'.join(ways)})(?:{plural})?\b"


class TabooEnv(ta.Env):
    def __init__(self, categories: list[str], max_rounds: int, max_attempts_per_player: int):
        self.categories, self.rounds = categories, max_rounds
        self.clues_a_round = max_attempts_per_player

    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.state = ta.TeamMultiPlayerState(num_players, seed)
        self.team_size = num_players // 2
        self.category = random.choice(self.categories)
        # A clue uses up one card at most.
        self.deck = random.sample(
            list(all_cards()[self.category]), self.rounds * self.clues_a_round
        )
        self.secrets = ["", ""]
        self.heard: list[list[str]] = [[], []]
        """What each team has said about its present secret."""
        self.scores = [0, 0]
        self.round = self.clues = 0
        roles = {seat: self.role(seat) for seat in range(num_players)}
        self.state.reset({}, self._prompt, roles)
        self._ask_for_clue()

    @property
    def team(self) -> int:
        return self.round % 2

    def gives_clues(self, seat: int) -> bool:
        return seat % self.team_size == 0

    def role(self, seat: int) -> str:
        return "Clue Giver" if self.gives_clues(seat) else "Guesser"

    def step(self, action: str) -> Any:
        state, seat, secret = self.state, self.state.current_player_id, self.secrets[self.team]
        giving = self.gives_clues(seat)
        if not action or (giving and mentions(action, names_of(secret) + self._taboo_words())):
            if state.set_invalid_move("The clue holds the secret or a taboo word."):
                announce(state, f"Team {self.team} forfeits its round. The secret was '{secret}'.")
                self.secrets[self.team], self.clues = "", self.clues_a_round
                self._ask_for_clue()
            return state.step()

        self.clues += giving
        self.heard[self.team].append(action)
        for teammate in range(self.team * self.team_size, (self.team + 1) * self.team_size):
            echo(state, action, teammate)
        guess = fold(action).removeprefix("the ").replace(" ", "")
        if not giving and guess in _answers(secret):
            self.scores[self.team] += 1
            announce(state, f"Team {self.team} guessed '{secret}'. {self._score()}")
            self.secrets[self.team] = ""
            self._ask_for_clue()
        elif self.gives_clues(seat + 1):
            self._ask_for_clue()
        else:
            self._pass_to(seat + 1)
        return state.step()

    def _ask_for_clue(self) -> None:
        if self.clues == self.clues_a_round:
            self.round, self.clues = self.round + 1, 0
        if self.round == self.rounds:
            self._finish()
            return
        if not self.clues:
            announce(self.state, f"Round {self.round + 1} of {self.rounds}: Team {self.team}.")
        if not self.secrets[self.team]:
            self.secrets[self.team], self.heard[self.team] = self.deck.pop(), []
        secret = self.secrets[self.team]
        giver, taboo = self.team * self.team_size, ", ".join(self._taboo_words()) or "none"
        count = f"Clue {self.clues + 1} of {self.clues_a_round}"
        describe(self.state, f"{count}. The secret is '{secret}'. Taboo: {taboo}.", giver)
        self._pass_to(giver)

    def _pass_to(self, seat: int) -> None:
        # The state's own method does nothing after an invalid move.
        self.state.current_player_id, self.state.error_count = seat, 0

    def _finish(self) -> None:
        if self.scores[0] == self.scores[1]:
            self.state.set_draw(self._score())
        else:
            first = self.scores.index(max(self.scores)) * self.team_size
            self.state.set_winners(range(first, first + self.team_size), self._score())

    def _taboo_words(self) -> list[str]:
        return all_cards()[self.category][self.secrets[self.team]]

    def _score(self) -> str:
        return "The score is {} for Team 0 and {} for Team 1.".format(*self.scores)

    def _prompt(self, player_id: int, game_state: Any) -> str:
        task = (
            "On your turn, write a clue to the secret. It must not hold the secret or a taboo word."
            if self.gives_clues(player_id)
            else "On your turn, give one guess in square brackets, as in [elephant]."
        )
        return (
            f"You are Player {player_id} in Taboo: a {self.role(player_id)} of Team "
            f"{player_id // self.team_size}. The category is '{self.category}'.\n"
            f"The two teams take turns, for {self.rounds} rounds in all. A round has "
            f"{self.clues_a_round} clues, and after each the team's Guessers guess in order. A "
            "right guess scores a point and brings a new secret; until then the team keeps its "
            "secret. Two invalid moves in a row forfeit the secret and the rest of the round. "
            f"The team with more points wins.\n{task}"
        )


class Taboo(Rules):
    env_class = TabooEnv
    plays_on = True

    @classmethod
    def warm_up(cls) -> None:
        all_cards()

    def spell(self, text: str) -> str | None:
        guess = fold(text).removeprefix("guess ")
        return f"[{guess}]" if 0 < len(guess) <= _LONGEST_GUESS else None

    def talk(self) -> Talk:
        return Talk.ONLY if self.env.gives_clues(self.to_move) else Talk.NONE

    def teams(self) -> list[int]:
        return [seat // self.env.team_size for seat in self.seats]

    def roles(self) -> list[str]:
        return [self.env.role(seat) for seat in self.seats]

    def view(self, seat: int | None) -> View:
        env = self.env
        if seat is None or seat // env.team_size != env.team:
            return {"category": env.category, "secret": None, "heard": []}
        secret = env.secrets[env.team] if env.gives_clues(seat) else None
        return {
            "category": env.category,
            "secret": secret,
            "heard": env.heard[env.team][-_RECALLED:],
        }

    def display(self, seat: int | None) -> d.Display:
        env = self.env
        secret = env.secrets[env.team]
        card = None
        if secret and seat == env.team * env.team_size:
            card = d.note(
                f"Do not say: {', '.join(env._taboo_words()) or 'the secret'}",
                f"The secret is {secret}",
            )
        elif seat is not None and seat // env.team_size == env.team:
            clues = [said for said in env.heard[env.team] if not said.startswith("[")]
            card = d.note(clues[-1], "The latest clue") if clues else None
        teams = {"Team": [side // env.team_size for side in self.seats], "Role": self.roles()}
        return d.display(
            d.tracks(
                round_of(env.round + 1, env.rounds)
                | {"Clues": (env.clues, env.clues_a_round), "Turns": self.state.turn}
                | {f"Team {team}": score for team, score in enumerate(env.scores)}
            ),
            d.scores(teams, f"The category is {env.category}"),
            card,
            d.talk(label="Your clue")
            if self.talk() is Talk.ONLY
            else d.form("Guess", "[{}]", d.text_field("Your guess", _LONGEST_GUESS)),
        )
