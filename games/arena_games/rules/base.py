"""What Arena needs to know of a running game beyond what its `textarena` environment says."""

import random
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any, ClassVar

from arena_games.display import Display
from arena_games.game import Game
from arena_games.replies import Grammar, Talk
from arena_games.rules.messages import state_rule
from arena_games.steps import Question, View
from arena_games.textarena_compat.environments import arguments_of, make_env


class Rules:
    env_class: ClassVar[type | None] = None
    """A corrected or new environment class. Without one, `textarena`'s own is played unchanged."""
    moves: ClassVar[Mapping[str, str]] = {}
    """A mapping from a pattern for the text in brackets to the action's format for its groups.

    A pattern should take illegal moves too: they are refused, where a non-move is passed over.
    """
    several: ClassVar[bool] = False
    """Whether a turn may hold several bracketed moves."""
    plays_on: ClassVar[bool] = False
    """Whether the environment itself penalises a seat past its allowance of invalid moves."""
    idle_moves: ClassVar[Container[str]] = ()
    """The actions that may leave the position unchanged, such as a pass.

    Every other action must change the view.
    """

    horizon: int | None = None
    """The number of turns that the match's `Setup` asks for, for `reset` to read."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.env = make_env(game, self.env_class)

    @classmethod
    def arguments(cls, game: Game) -> dict[str, Any]:
        """Return the value of everything that the game's environment takes."""
        return arguments_of(game, cls.env_class)

    @classmethod
    def warm_up(cls) -> None:
        """Load anything slow. This is called before every match, so cache what it loads."""

    @property
    def state(self) -> Any:
        return self.env.state

    @property
    def data(self) -> Any:
        return self.env.state.game_state

    @property
    def seats(self) -> range:
        return range(self.state.num_players)

    @property
    def to_move(self) -> int:
        return int(self.env.state.current_player_id)

    def reset(self, seats: int, seed: int) -> None:
        self.env.reset(num_players=seats, seed=seed)
        for option in self.game.adjustable if self.game.chosen else ():
            if option.told and option.name in self.game.chosen:
                state_rule(self.state, option.told.format(self.game.chosen[option.name]))

    def step(self, action: str) -> None:
        self.env.step(action)

    def grammar(self) -> Grammar:
        speakers = self.state.role_mapping.values()
        return Grammar(self.spell, self.several, self.talk(), speakers, self.may_precede)

    def may_precede(self, earlier: str, later: str) -> bool:
        """Return whether two actions make one turn in that order, even with speech between them."""
        return False

    def spell(self, text: str) -> str | None:
        for pattern, action in self.moves.items():
            if match := re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII):
                return action.format(*(group.lower() for group in match.groups("")))
        return None

    def talk(self) -> Talk:
        return Talk.NONE

    def legal_moves(self) -> list[str] | None:
        """Return the actions that the seat on turn can take, judged only by what it may know."""
        return None

    def view(self, seat: int | None) -> View:
        """Return what this seat knows, as plain data. With None, return what everybody knows."""
        return {}

    def display(self, seat: int | None) -> Display | None:
        """Return the position for the site to draw, from only what this seat, or everybody, knows.

        A game needs this or a `Drawing` of its own. Otherwise it is played from its text.
        """
        return None

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Replace all that this seat cannot know with a new draw that fits what it has seen.

        An engine calls this on a copy of the match. What comes out may depend only on what the
        seat knows and on `rng`, and never on the secrets that were there before.
        """
        if self.game.hidden:
            raise NotImplementedError(f"{self.game.id} has secrets, and no way to redeal them.")

    def outlook(self) -> Sequence[float] | None:
        """Guess each seat's reward, so that the general search need not play to the end."""
        return None

    def refusal_reveals(self, action: str) -> bool:
        """Return whether refusing this action told the seat something that it had to work out.

        A person's other invalid moves are forgiven. These count, or guessing would be free.
        """
        return getattr(self.env, "is_open", True) is False  # The library's blind variants.

    def is_eliminated(self, seat: int) -> bool:
        """Return whether the game goes on without this seat, which will never have a turn again."""
        return False

    def question(self) -> Question:
        """Return the question for the judges while `to_move` is JUDGE.

        `step` gets their verdict.
        """
        raise NotImplementedError

    def turn_is_secret(self) -> bool:
        return False

    def teams(self) -> list[int]:
        """Return each seat's team number."""
        return list(self.seats)

    def roles(self) -> list[str]:
        return ["" for _ in self.seats]

    def rewards_at_cap(self) -> list[float]:
        return [0.0 for _ in self.seats]

    def rewards_without(self, seat: int) -> list[float]:
        """Return each seat's reward when this seat's invalid moves end the game."""
        teams = self.teams()
        return [-1.0 if team == teams[seat] else 1.0 for team in teams]
