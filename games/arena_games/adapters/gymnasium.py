"""A game as a Gymnasium environment. Observations are prompts, and actions are replies."""

from typing import Any

import gymnasium

from arena_games import seeds
from arena_games.adapters.text_spaces import AnyText, Prompt
from arena_games.training.episodes import Episodes


class ArenaEnv(gymnasium.Env[str, str]):
    """A Gymnasium environment in which the learner has one seat and the opponent has the others."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        """Create the environment for a game.

        `options` are `opponent`, `seat`, `num_players`, `rewards` and those of `make`.
        """
        self._episodes, self.render_mode = Episodes(game, **options), render_mode
        self._episodes.reset()  # So that a mistake shows now, and the action space has samples.
        self.match = self._episodes.env
        self.observation_space, self.action_space = AnyText(), AnyText(self.match)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """Start a match from this seed.

        With none, use a training seed that is derived from the last seed given.
        """
        if unknown := sorted({*(options or ())} - {"seat"}):
            raise ValueError(f"The only option of reset is seat, not {unknown[0]!r}.")
        super().reset(seed=seed)
        if seed is None:
            seed = seeds.for_training(int(self.np_random.integers(2**62)))
        info = self._episodes.reset(seed, **options or {})
        return self._observe(), info | {"seed": seed}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Play a reply, and return Gymnasium's usual five values.

        `truncated` is always False, because a game's cap on turns is one of its rules.
        """
        reward, is_over, info = self._episodes.step(action)
        return self._observe(), reward, is_over, False, info

    def render(self) -> Any:
        return str(self._observe()) if self.render_mode else None

    def _observe(self) -> str:
        return Prompt.of(self.match.get_messages())


env = ArenaEnv
gymnasium.register("Arena-v0", f"{__name__}:ArenaEnv")
